package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"strings"

	"github.com/argonbench/argonbench/internal/search"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/filesync"
	"github.com/argonbench/argonbench/internal/suite/filesync/hazard"
	"github.com/argonbench/argonbench/internal/suite/filesync/tool"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

func auditToolCommand() command {
	return command{
		name: "audit", summary: "search for a way in which a sync tool loses notes, and print the shortest steps that show it",
		examples: []string{"audit -tool ./dist", "audit -tool rclone -seed 7 -duration 10m", "audit -tool ./dist -replay conflict"},
		declare:  declareAuditTool, selectedBy: []string{"tool"},
	}
}

func declareAuditTool(flags *flag.FlagSet) action {
	config := filesync.AuditConfig{Config: filesync.Config{Profile: vault.Small.Name, Repeat: 1}}
	replay := localFlag(flags, "replay", "run just the steps in this `file`, or those of the hazard with this id", hazardOrFile)
	settleSearch := declareSearch(flags, "hazard", func() (string, error) { return stepsToReplay(replay.value) })
	run, settleConditions := declareRun(flags), declareConditions(flags, &config.Config)
	host := syncHost{
		tool:   localFlag(flags, "tool", "the `tool`: "+strings.Join(tool.Shipped(), ", ")+", a definition's file or a plugin's folder", toolList),
		remote: declareRemote(flags), listen: new(localValue),
	}
	return func(ctx context.Context, a *app, _ []string) error {
		return a.runOrResume(ctx, run, lastStage, func() (suite.Plan, error) {
			settleConditions()
			options, err := settleSearch()
			if err != nil {
				return suite.Plan{}, err
			}
			config.Options, config.EveryHazard = options, triesEveryOne(flags)
			if err := host.choose(&config.Config); err != nil {
				return suite.Plan{}, usagef("%v", err)
			}
			return newSyncPlan(flags, filesync.AuditKind, config)
		})
	}
}

// hazardOrFile leaves a hazard's id as it is, and makes anything else an absolute path.
func hazardOrFile(name string) (string, error) {
	if h, found := hazard.Named(strings.ToLower(strings.TrimSpace(name))); found {
		return h.ID, nil
	}
	return absolute(name)
}

func stepsToReplay(name string) (string, error) {
	if h, found := hazard.Named(name); found {
		return search.Text(h.Steps), nil
	}
	text, err := readSteps(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s is no file, and no hazard's id", shown(name))
	}
	return text, err
}
