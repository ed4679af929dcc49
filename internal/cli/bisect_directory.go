package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/argonbench/argonbench/pipeline"
)

func finishedSearch(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, bisectFile))
	return err == nil && !pipeline.Unfinished(dir)
}

// refuseSearch is for the commands that take one run, and are given a search's directory.
func refuseSearch(dir string) error {
	steps := filepath.Join(dir, stepsDir)
	if _, err := os.Stat(steps); finishedSearch(dir) || err == nil && pipeline.Unfinished(dir) {
		return usagef("that is a search, not one run. Each folder in %s is a run of its own. "+
			"To finish the search, or see its conclusion: argonbench bisect -resume %s", shown(steps), shown(dir))
	}
	return nil
}

// sweepSteps sweeps a search's unfinished steps, which hold all its fixtures.
func (a *app) sweepSteps(ctx context.Context, search *pipeline.Run) error {
	steps, err := os.ReadDir(search.Path(stepsDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, step := range steps {
		if dir := search.Path(stepsDir, step.Name()); step.IsDir() && pipeline.Unfinished(dir) {
			directory, plan, err := openRun(dir)
			if err == nil {
				err = errors.Join(a.sweep(ctx, directory, plan), directory.Close())
			}
			if err != nil {
				return fmt.Errorf("step %s: %w", step.Name(), err)
			}
		}
	}
	return nil
}
