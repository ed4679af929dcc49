package cli

import (
	"context"
	"flag"
	"fmt"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/search"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/audit"
	"github.com/argonbench/argonbench/internal/sys/textfile"
)

const maxStepsBytes = 1 << 20

func auditCommand() command {
	return command{
		name: "audit", summary: "search for a wrong answer, and print the shortest steps that show it; the baseline unless one is selected",
		examples: []string{
			"audit -engine ../argon",
			"audit -engine ../argon -seed 7 -duration 10m",
			"audit -engine ../argon -replay results/20260102T030405Z/audit.steps",
		},
		declare: declareAudit, variants: []command{auditToolCommand()},
	}
}

func declareAudit(flags *flag.FlagSet) action {
	replay := localFlag(flags, "replay", "run just the steps in this `file`", absolute)
	settle := declareSearch(flags, "triple", func() (string, error) { return readSteps(replay.value) })
	run, engine := declareRun(flags), declareEngine(flags)
	declareMongod(flags)
	return func(ctx context.Context, a *app, _ []string) error {
		return a.runOrResume(ctx, run, lastStage, func() (plan suite.Plan, err error) {
			options, err := settle()
			if err != nil {
				return plan, err
			}
			config := audit.Config{Options: options, EveryTriple: triesEveryOne(flags)}
			checkout, err := engine.selected(suite.BuiltIn)
			if err != nil {
				return plan, err
			}
			return newPlan(flags, audit.Kind, &config, map[bundle.Side]suite.Checkout{bundle.Subject: checkout})
		})
	}
}

// declareSearch declares the options that the audits of an engine and of a sync tool share. enumerated
// names the programs that come before the random ones, and readReplay returns the steps of -replay.
func declareSearch(flags *flag.FlagSet, enumerated string, readReplay func() (string, error)) (settle func() (search.Options, error)) {
	var config search.Options
	flags.Uint64Var(&config.Seed, "seed", 0, "seed of the random programs (default: a new one)")
	flags.DurationVar(&config.Duration, "duration", time.Minute,
		fmt.Sprintf("how long to try %ss and random programs; if it is not given, every %[1]s is tried first", enumerated))
	flags.DurationVar(&config.Shrink, "shrink", 2*time.Minute, "how long to spend on cutting down the steps of each miss; with -replay, only if given")
	return func() (replay search.Options, err error) {
		if !wasGiven(flags, "replay") {
			if !wasGiven(flags, "seed") {
				config.Seed = newSeed()
			}
			return config, nil
		}
		if wasGiven(flags, "seed") || wasGiven(flags, "duration") {
			return replay, usagef("-replay runs just the steps in its file, so it takes no -seed or -duration")
		}
		if wasGiven(flags, "shrink") {
			replay.Shrink = config.Shrink
		}
		if replay.Replay, err = readReplay(); err != nil {
			return replay, usagef("-replay: %v", err)
		}
		return replay, nil
	}
}

// triesEveryOne says whether a search tries all its enumerated programs before its time starts to count.
func triesEveryOne(flags *flag.FlagSet) bool {
	return !wasGiven(flags, "replay") && !wasGiven(flags, "duration")
}

func readSteps(path string) (string, error) {
	text, err := textfile.Read(path, maxStepsBytes)
	if err == nil && text == "" {
		return "", fmt.Errorf("%s is empty", path)
	}
	return text, err
}
