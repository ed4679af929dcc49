package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/source/git"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/study/bisect"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/compare"
	"github.com/argonbench/argonbench/pipeline"
)

const (
	bisectName = "bisect"
	// bisectFile holds a bisect.Result, once the search has ended.
	bisectFile = "bisect.json"
	// stepsDir holds a run directory for each step.
	stepsDir = "steps"
)

func bisectCommand() command {
	return command{
		name: bisectName, summary: "find the commit that made a metric slower",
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
		if f.resume.value != "" {
			return a.resumeBisect(ctx, f.runFlags)
		}
		plan, err := f.plan()
		if err != nil {
			return err
		}
		return a.startBisect(ctx, plan, cmp.Or(f.results.value, defaultResults()))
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
	case config.Blocks < paired.LeastBlocks:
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
	return newPlan(f.all, suite.Kind{Name: bisectName}, bisect.Plan{Config: config, Commits: commits},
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

func (a *app) startBisect(ctx context.Context, plan suite.Plan, dir string) error {
	recorded, err := json.Marshal(plan)
	if err != nil {
		return err
	}
	directory, err := pipeline.Create(dir, recorded)
	if err != nil {
		return err
	}
	defer directory.Close()
	return a.bisect(ctx, directory, plan)
}

func (a *app) resumeBisect(ctx context.Context, flags *runFlags) error {
	dir := flags.resume.value
	if flags.results.value != "" && flags.results.value != dir {
		return usagef("-resume continues a search where it is, so it takes no other -results")
	}
	if finishedSearch(dir) {
		a.progress.Logf("the search had already finished")
		return a.summarizeBisect(dir)
	}
	directory, plan, err := openRun(dir)
	if err != nil {
		return err
	}
	defer directory.Close()
	if plan.Suite != bisectName {
		return usagef("that is a run of the %s suite, not a search: continue it with run -resume", plan.Suite)
	}
	if err := checkSameOptions(flags.all, plan); err != nil {
		return err
	}
	return a.bisect(ctx, directory, plan)
}

// summarizeBisect prints the conclusion and the steps, and last the directory.
func (a *app) summarizeBisect(dir string) error {
	var result bisect.Result
	if err := bundle.ReadJSON(dir, bisectFile, &result); err != nil {
		return err
	}
	if !result.Whole() {
		return fmt.Errorf("%s is damaged: it does not hold a finished search", filepath.Join(shown(dir), bisectFile))
	}
	fmt.Fprintf(a.stdout, "\n%s%s\n", page.Text(result.Document().Lead), shown(dir))
	if code := result.ExitCode(); code != 0 {
		return exitError{code: code}
	}
	return nil
}
