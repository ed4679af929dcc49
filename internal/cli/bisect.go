package cli

import (
	"context"
	"flag"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/source/git"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/study/bisect"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/compare"
)

func bisectCommand() command {
	return command{
		name: bisect.Kind.Name, summary: "find the commit that made a metric slower",
		examples: []string{"bisect -engine ../argon -good v2.1.2 -bad main -metric metadata_fork_ms", "bisect -resume results/20260102T030405Z"},
		declare:  declareBisect,
	}
}

type bisectFlags struct {
	*runFlags
	config            compare.Config
	engine            engineFlags
	good, bad, metric string
}

func declareBisect(flags *flag.FlagSet) action {
	f := &bisectFlags{runFlags: declareRun(flags), config: compare.Default()}
	f.config.Flags(flags)
	flags.Lookup("timeout").Usage = "deadline for each step"
	f.engine.path = localFlag(flags, "engine", "`path` of a Git checkout of the engine, which is only read", enginePath)
	declareMongod(flags)
	flags.StringVar(&f.good, "good", "", "a `revision` from before the slowdown")
	flags.StringVar(&f.bad, "bad", "", "a later `revision` that has it")
	flags.StringVar(&f.metric, "metric", "", "`name` of the metric that got slower, such as metadata_fork_ms")
	return func(ctx context.Context, a *app, _ []string) error {
		return a.studyOrResume(ctx, f.runFlags, bisect.Kind, new(bisect.Result), f.plan)
	}
}

// plan checks every flag, and resolves the line of commits.
func (f *bisectFlags) plan() (suite.Plan, error) {
	config, err := settle(f.config, f.metric)
	switch {
	case f.good == "" || f.bad == "" || f.metric == "":
		return suite.Plan{}, usagef("bisect needs -good REV, -bad REV and -metric NAME; see: argonbench help bisect")
	case err != nil:
		return suite.Plan{}, err
	case len(config.Matrix()) > 1 || len(config.Gate) > 1:
		return suite.Plan{}, usagef("bisect follows one metric of one cell: give one value each to -metric, -sizes, -concurrency and -depths")
	case !config.Sequential() && config.Blocks < paired.LeastBlocks:
		return suite.Plan{}, usagef("each step needs a verdict, so -blocks must be at least %d", paired.LeastBlocks)
	}
	engine, err := f.engine.selected(suite.BuiltIn)
	if err != nil {
		return suite.Plan{}, err
	}
	commits, err := f.commits(engine.Path)
	if err != nil {
		return suite.Plan{}, err
	}
	return newPlan(f.all, suite.Kind{Name: bisect.Kind.Name}, bisect.Plan{Config: config, Commits: commits},
		map[bundle.Side]suite.Checkout{bundle.Subject: engine})
}

func (f *bisectFlags) commits(path string) ([]git.Commit, error) {
	if path == suite.BuiltIn {
		return nil, usagef("bisect needs a history: give a Git checkout as -engine PATH, or in %s", engineVariable)
	}
	repo, err := git.Open(path)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	commits, err := repo.FirstParents(f.good, f.bad)
	if len(commits) == 1 {
		return nil, usagef("-good and -bad are the same commit")
	}
	return commits, err
}
