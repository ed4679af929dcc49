package cli

import (
	"context"
	"flag"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/study/bisect"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/compare"
)

func bisectCommand() command {
	return command{
		name: bisect.Kind.Name, summary: "find the commit that made a metric slower",
		examples: []string{
			"bisect -engine ../argon -good v2.1.2 -bad main -metric metadata_fork_ms",
			"bisect -engine ../argon -good v2.1.2 -bad main -metric import_ms:commands -skip 1a2b3c4",
			"bisect -resume results/20260102T030405Z",
		},
		declare: declareBisect,
	}
}

type bisectFlags struct {
	*runFlags
	config compare.Config
	engine engineFlags
	asked  bisect.Request
	metric string
}

func declareBisect(flags *flag.FlagSet) action {
	f := &bisectFlags{runFlags: declareRun(flags), config: compare.Default()}
	f.config.Flags(flags)
	declareWorkload(flags, &f.config.Config)
	flags.Lookup("timeout").Usage = "deadline for each step"
	f.engine.path = localFlag(flags, "engine", "`path` of a Git checkout of the engine, which is only read", enginePath)
	f.engine.declareBuild(flags)
	declareMongod(flags)
	flags.StringVar(&f.asked.Good, "good", "", "a `revision` without the slowdown")
	flags.StringVar(&f.asked.Bad, "bad", "", "a later `revision` that has it")
	flags.StringVar(&f.metric, "metric", "", "what got worse, as `METRIC[:COUNT]`, such as metadata_fork_ms or import_ms:commands")
	flags.Var((*wordList)(&f.asked.Skip), "skip", "`list` of revisions, or ranges such as A..B, that are not to be tested")
	dryRun := flags.Bool("dry-run", false, "say what would be searched and how, and build nothing")

	return func(ctx context.Context, a *app, _ []string) error {
		if *dryRun {
			return a.dryRun(f.runFlags, func(dir string) (page.Facts, error) {
				search, err := f.search(ctx)
				if err != nil {
					return nil, err
				}
				return search.DryRun(ctx, f.asked.Checkout, dir)
			})
		}
		return a.studyOrResume(ctx, f.runFlags, bisect.Kind, new(bisect.Result), func() (suite.Plan, error) {
			search, err := f.search(ctx)
			if err != nil {
				return suite.Plan{}, err
			}
			engines := map[bundle.Side]suite.Checkout{bundle.Subject: f.asked.Checkout}
			return newPlan(flags, suite.Kind{Name: bisect.Kind.Name}, search, engines)
		})
	}
}

// search checks every flag, and plans the search.
func (f *bisectFlags) search(ctx context.Context) (bisect.Plan, error) {
	if f.asked.Good == "" || f.asked.Bad == "" || f.metric == "" {
		return bisect.Plan{}, usagef("bisect needs -good REV, -bad REV and -metric NAME; see: argonbench help bisect")
	}
	config, err := settle(f.config, f.metric)
	if err == nil {
		f.asked.Checkout, err = f.engine.selected(suite.BuiltIn)
	}
	switch {
	case err != nil:
		return bisect.Plan{}, err
	case f.asked.Checkout.Path == suite.BuiltIn:
		return bisect.Plan{}, usagef("bisect needs a history: give a Git checkout as -engine PATH, or in %s", engineVariable)
	}
	return bisect.NewPlan(ctx, config, f.asked)
}

// A wordList is a flag of words with commas or spaces between them. It may be given several times.
type wordList []string

func (l *wordList) String() string { return strings.Join(*l, ",") }

func (l *wordList) Set(text string) error {
	*l = append(*l, strings.Fields(strings.ReplaceAll(text, ",", " "))...)
	return nil
}
