package cli

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/study/sidebyside"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/compare"
)

func compareCommand() command {
	return command{
		name: "compare", args: "[DIR] [DIR]", summary: "say whether an engine is slower than a base; or give the ratios of two bundles",
		examples: []string{
			"compare -engine ../argon -base v2.1.2",
			"compare -engine ../argon -base main -ref feature -gate metadata_fork_ms,import_ms:commands",
			"compare -engine ../argon -base-engine baseline",
			"compare results/before results/after",
		},
		declare: declareCompare, variant: compareToolsCommand(),
	}
}

func declareCompare(flags *flag.FlagSet) action {
	config := compare.Default()
	config.Flags(flags)
	declareWorkload(flags, &config.Config)
	run, engine := declareRun(flags), declareEngine(flags)
	declareMongod(flags)
	base := &engineFlags{path: localFlag(flags, "base-engine", "`path` of the base's checkout, or \"baseline\" (default: that of -engine)", enginePath)}
	flags.StringVar(&base.ref, "base", "", "the `revision` to compare with")
	gate := flags.String("gate", "", "what gets a verdict, as a `list` of METRIC[:COUNT][@DOCUMENTS-WORKERS-DEPTH]; METRIC may be "+
		"\"all\", and COUNT is commands, documents, keys or allocations (default: all of the first cell)")
	dryRun := flags.Bool("dry-run", false, "say what would be compared and how, and build nothing")

	return func(ctx context.Context, a *app, dirs []string) error {
		switch {
		case len(dirs) == 2 && flags.NFlag() == 0:
			return a.compareBundles(ctx, dirs[0], dirs[1])
		case len(dirs) > 0:
			return usagef("compare takes either two bundles and no flag, or flags and no bundle; see: argonbench help compare")
		}
		plan := func() (suite.Plan, error) {
			var err error
			if config, err = settle(config, *gate); err != nil {
				return suite.Plan{}, err
			}
			engines, err := comparedEngines(flags, engine, base)
			if err != nil {
				return suite.Plan{}, err
			}
			a.warnOfWeakness(config)
			return newPlan(flags, compare.Kind, config, engines)
		}
		if !*dryRun {
			return a.runOrResume(ctx, run, lastStage, plan)
		}
		return a.dryRun(run, func(dir string) (page.Facts, error) {
			planned, err := plan()
			if err != nil {
				return nil, err
			}
			return compare.DryRun(ctx, config, planned.Engines, dir)
		})
	}
}

func (a *app) compareBundles(ctx context.Context, pathA, pathB string) error {
	first, firstErr := verified(ctx, pathA)
	second, secondErr := verified(ctx, pathB)
	if err := cmp.Or(firstErr, secondErr); err != nil {
		return err
	}
	blocks, err := sidebyside.Report(sidebyside.Bundle{Path: pathA, Findings: first}, sidebyside.Bundle{Path: pathB, Findings: second})
	fmt.Fprint(a.stdout, page.Text(blocks))
	return err
}

// newSeed returns one that is small enough for any reader of JSON.
func newSeed() uint64 { return 1 + rand.Uint64N(math.MaxInt32) }

// settle completes and checks the configuration that the flags gave.
func settle(config compare.Config, gate string) (compare.Config, error) {
	config.Seed = cmp.Or(config.Seed, newSeed())
	err := config.SetGate(gate)
	if err == nil {
		err = config.Validate()
	}
	if err != nil {
		return config, usagef("%v", err)
	}
	return config, nil
}

func comparedEngines(flags *flag.FlagSet, engine, base *engineFlags) (map[bundle.Side]suite.Checkout, error) {
	if err := refuseEmpty(flags, "base", "ref", "gate"); err != nil {
		return nil, err
	}
	subject, err := engine.selected("")
	if err != nil {
		return nil, err
	}
	against := suite.Checkout{Path: base.path.value, Ref: base.ref}
	if against == (suite.Checkout{}) {
		return nil, usagef("say what to compare with: -base REV, or -base-engine PATH or baseline")
	}
	if against.Path == "" {
		against.Path = subject.Path
	}
	if against.Path == suite.BuiltIn && against.Ref != "" {
		return nil, usagef("-base needs a Git checkout: give the path of one as -engine or -base-engine")
	}
	return map[bundle.Side]suite.Checkout{bundle.Subject: subject, bundle.Base: against}, nil
}

// refuseEmpty keeps a variable that is unset in CI from selecting something else to compare.
func refuseEmpty(flags *flag.FlagSet, names ...string) (err error) {
	flags.Visit(func(f *flag.Flag) {
		for _, name := range names {
			if f.Name == name && strings.TrimSpace(f.Value.String()) == "" {
				err = usagef("-%s is empty", name)
			}
		}
	})
	return err
}

// warnOfWeakness speaks before the time is spent.
func (a *app) warnOfWeakness(config compare.Config) {
	if !config.Sequential() && config.Blocks < paired.LeastBlocks {
		a.progress.Logf("warning   under %d blocks there are intervals, but no verdict", paired.LeastBlocks)
	}
	for _, warning := range config.BudgetWarnings(cmp.Or(config.Blocks, config.MaxBlocks)) {
		a.progress.Logf("warning   %s", warning)
	}
	if warning := config.GateWarning(); warning != "" {
		a.progress.Logf("warning   %s", warning)
	}
}
