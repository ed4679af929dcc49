package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// A Stage is one link of the chain. Run must be safe to call again after it
// was interrupted at any point.
type Stage struct {
	Name string
	// Needs names earlier stages whose effects may end with the process, such
	// as a started server. They run again when this stage is resumed.
	Needs []string
	// Preparatory marks a stage that checks the user's input and makes nothing
	// costly. If it fails in a new run, the run directory is removed.
	Preparatory bool
	Run         func(context.Context) error
}

// Execute runs the stages that have not finished, in order, and records each
// as it ends. To stop early, pass the first part of the chain.
func (r *Run) Execute(ctx context.Context, stages []Stage) error {
	due := slices.DeleteFunc(slices.Clone(stages), func(s Stage) bool { return r.Finished(s.Name) })
	if len(due) == 0 {
		return nil
	}
	if r.made == nil {
		r.journal.Resumes = append(r.journal.Resumes, Resume{time.Now().UTC(), due[0].Name, !r.journal.Paused})
	}
	r.journal.Paused = false
	for i, stage := range stages {
		wants := func(s Stage) bool { return s.Name == stage.Name || slices.Contains(s.Needs, stage.Name) }
		if !slices.ContainsFunc(due, wants) {
			continue
		}
		if err := r.runStage(ctx, stage, i == len(stages)-1); err != nil {
			return fmt.Errorf("%s: %w", stage.Name, err)
		}
	}
	return nil
}

func (r *Run) runStage(ctx context.Context, stage Stage, last bool) error {
	err := ctx.Err()
	if err == nil {
		err = stage.Run(ctx)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return blame(ctx, err)
	case err != nil && stage.Preparatory && r.made != nil && len(r.journal.Ledger) == 0:
		return errors.Join(err, r.remove())
	case err != nil || r.sealed || r.Finished(stage.Name):
		return err
	}
	r.journal.Finished = append(r.journal.Finished, stage.Name)
	r.journal.Paused = last
	return r.saveJournal()
}

// blame returns the reason that ctx ended in place of err, which is then only
// a symptom. It keeps an err that already carries that reason.
func blame(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); !errors.Is(err, cause) {
		return cause
	}
	return err
}
