package cli

import (
	"context"
	"errors"
	"flag"
	"strconv"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/recovery"
)

func recoveryCommand() command {
	return command{
		name: "recovery", summary: "kill an engine that is capturing, and account for every write; the baseline unless one is selected",
		examples: []string{
			"recovery                       # 10 minutes",
			"recovery -duration-seconds 10  # a first look",
			"recovery -kills 20 -failover   # 20 minutes: the routine, then the load",
			"recovery -engine ../argon -ref v2.1.2 -rate 20 -load-seconds 60",
			"recovery -binary ./argon-linux-amd64 -version 2.1.2 -checksums SHA256SUMS",
		},
		declare: declareRecovery,
	}
}

func declareRecovery(flags *flag.FlagSet) action {
	var config recovery.Config
	config.Flags(flags)
	run, engine, release := declareRun(flags), declareEngine(flags), declareRelease(flags)
	port := localFlag(flags, "port", "the loopback `port` for the binary (default: a free one)", portNumber)
	flags.Func("output", "another name for -results: a new `directory`", run.results.Set)
	declareMongod(flags)
	return func(ctx context.Context, a *app, _ []string) error {
		return a.runOrResume(ctx, run, lastStage, func() (plan suite.Plan, err error) {
			if err := config.Complete(newSeed()); err != nil {
				return plan, usagef("%v", err)
			}
			if config.Release, err = release.selected(engine); err != nil {
				return plan, usagef("%v", err)
			}
			switch given := release.binary.value != ""; {
			case given && (config.Release.Version == "" || config.Release.SHA256 == ""):
				return plan, usagef("a binary is checked before it is run: -binary needs -version, and either -sha256 or -checksums")
			case !given && port.value != "":
				return plan, usagef("-port is for a release binary: give -binary PATH")
			}
			if err := config.Validate(); err != nil {
				return plan, usagef("%v", err)
			}
			if release.binary.value != "" {
				return newPlan(flags, recovery.Kind, config, nil)
			}
			checkout, err := engine.selected(suite.BuiltIn)
			if err != nil {
				return plan, err
			}
			return newPlan(flags, recovery.Kind, config, map[bundle.Side]suite.Checkout{bundle.Subject: checkout})
		})
	}
}

func portNumber(text string) (string, error) {
	port, err := strconv.ParseUint(strings.TrimSpace(text), 10, 16)
	if err != nil || port == 0 {
		return "", errors.New("a port is a number from 1 to 65535")
	}
	return strconv.FormatUint(port, 10), nil
}
