// Package archive is the stage that turns a run directory into a bundle.
package archive

import (
	"context"

	store "github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/pipeline"
)

// Stage returns the stage.
func Stage(run *suite.Run) pipeline.Stage {
	return pipeline.Stage{Name: "archive", Run: func(ctx context.Context) error {
		run.Progress.Logf("archive   %s", bundle.ChecksumFile)
		return run.Seal(func() error { return store.WriteChecksums(ctx, run.Path(), pipeline.WorkDir) })
	}}
}
