package cli

import (
	"slices"

	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/compare"
	"github.com/argonbench/argonbench/internal/suite/filesync"
	"github.com/argonbench/argonbench/internal/suite/recovery"
	"github.com/argonbench/argonbench/internal/suite/workflow"
	"github.com/argonbench/argonbench/pipeline"
	"github.com/argonbench/argonbench/stages/archive"
	"github.com/argonbench/argonbench/stages/build"
	"github.com/argonbench/argonbench/stages/freeze"
	"github.com/argonbench/argonbench/stages/measure"
	"github.com/argonbench/argonbench/stages/provision"
	"github.com/argonbench/argonbench/stages/report"
	"github.com/argonbench/argonbench/stages/seed"
)

// kinds lists the suites. The first also reads Argon's own bundles.
var kinds = []suite.Kind{
	workflow.Kind,
	compare.Kind,
	recovery.Kind,
	filesync.Kind,
}

func chain(run *suite.Run, s suite.Suite) []pipeline.Stage {
	return []pipeline.Stage{
		freeze.Stage(run),
		build.Stage(run, s),
		provision.Stage(run, s),
		seed.Stage(run, s),
		measure.Stage(run, s),
		report.Stage(run, s),
		archive.Stage(run),
	}
}

// commands lists every command, in the order of help.
func commands() []command {
	return slices.Concat(
		workflowCommands(),

		[]command{recoveryCommand()},

		syncCommands(),

		[]command{compareCommand(), bisectCommand()},

		bundleCommands(),

		stageCommands(),

		[]command{versionCommand()},
	)
}
