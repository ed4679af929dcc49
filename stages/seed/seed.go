// Package seed is the stage that makes the data that cells start from.
package seed

import (
	"context"

	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/pipeline"
)

// Stage returns the stage.
func Stage(run *suite.Run, s suite.Suite) pipeline.Stage {
	return pipeline.Stage{Name: "seed", Needs: []string{"provision"}, Run: func(ctx context.Context) error {
		if s.Seed == nil {
			return nil
		}
		return run.Mongo.While(ctx, s.Seed)
	}}
}
