package study

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/argonbench/argonbench/internal/runner"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/pipeline"
)

// Names lists the kinds of study, so that their directories can be told from a run's.
var Names = []string{"bisect", "history"}

// stepsDir holds a run directory for each step.
const stepsDir = "steps"

// commandFile holds the command line of a finished study.
const commandFile = "command.json"

func resultFile(name string) string { return name + ".json" }

func concluded(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, resultFile(name)))
	return err == nil && !pipeline.Unfinished(dir)
}

// In returns the name of the study in dir, finished or not; or "" if dir holds none.
func In(dir string) string {
	var plan suite.Plan
	_ = pipeline.ReadPlan(dir, &plan) // a finished study has none
	for _, name := range Names {
		if plan.Suite == name || concluded(dir, name) {
			return name
		}
	}
	return ""
}

// Refuse is for the commands that take one run. It returns an error if dir is a study's.
func Refuse(dir string) error {
	name := In(dir)
	if name == "" {
		return nil
	}
	return runner.Usagef("that is a search, not one run. Each folder in %s is a run of its own. "+
		"To finish the search, or see its conclusion: argonbench %s -resume %s",
		runner.Shown(filepath.Join(dir, stepsDir)), name, runner.Pastable(dir))
}

// Clean cleans the unfinished steps of the unfinished study in dir, which hold all its fixtures.
func Clean(ctx context.Context, r *runner.Runner, dir string) error {
	directory, err := pipeline.Open(dir)
	if err != nil {
		return err
	}
	defer directory.Close()
	steps, err := stepDirs(directory.Path())
	for _, step := range steps {
		if !pipeline.Unfinished(step) {
			continue
		}
		if err := r.Clean(ctx, step); err != nil {
			return fmt.Errorf("step %s: %w", filepath.Base(step), err)
		}
	}
	return err
}

func stepDirs(dir string) (steps []string, err error) {
	entries, err := os.ReadDir(filepath.Join(dir, stepsDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if entry.IsDir() {
			steps = append(steps, filepath.Join(dir, stepsDir, entry.Name()))
		}
	}
	return steps, err
}
