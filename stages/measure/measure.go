// Package measure is the stage that runs a suite's cells, and keeps each as it ends.
package measure

import (
	"context"
	"fmt"
	"time"

	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/progress"
	"github.com/argonbench/argonbench/pipeline"
)

// Stage returns the stage.
func Stage(run *suite.Run, s suite.Suite) pipeline.Stage {
	return pipeline.Stage{Name: "measure", Needs: []string{"provision", "seed"}, Run: func(ctx context.Context) error {
		if err := run.While(ctx, run.Mongo, func(ctx context.Context) error { return measure(ctx, run, s) }); err != nil {
			return err
		}
		return run.Sweep(ctx, s)
	}}
}

func measure(ctx context.Context, run *suite.Run, s suite.Suite) error {
	if err := audit(ctx, run, s); err != nil {
		return err
	}
	defer run.Progress.Expect(0)
	var f forecast
	for i := 0; ; i++ {
		cells, err := s.Cells()
		if err != nil || i >= len(cells) {
			return err
		}
		cell := cells[i]
		label := fmt.Sprintf("measure   %d/%d  %s", i+1, len(cells), cell.Title)
		if run.Measured(cell.ID) {
			run.Progress.Logf("%s: kept", label)
			continue
		}
		f.expect(cells[i:])
		run.Progress.Expect(f.left())
		if err := run.MakeRoom(ctx, run.Mongo); err != nil {
			return err
		}
		run.Progress.Statusf("%s", cell.Title)
		began := time.Now()
		record, err := measureAwake(ctx, run, cell)
		if err != nil {
			return fmt.Errorf("%s: %w", cell.Title, err)
		}
		if err := run.Save(suite.CellKey(cell.ID), record); err != nil {
			return err
		}
		took := time.Since(began)
		f.finish(cell.Estimate, took)
		run.Progress.Logf("%s: %s%s", label, progress.Duration(took), f)
	}
}

func audit(ctx context.Context, run *suite.Run, s suite.Suite) error {
	if s.Audit == nil || run.Saved(suite.AuditKey) {
		return nil
	}
	// An audit times nothing, but its calls have deadlines, which a suspension would pass.
	record, err := measureAwake(ctx, run, suite.Cell{
		Title: "the audit", Measure: func(ctx context.Context) (any, error) { return s.Audit(ctx) },
	})
	if err != nil {
		return err
	}
	return run.Save(suite.AuditKey, record)
}

// A forecast scales the estimates of the remaining cells by how wrong those of
// the finished ones were.
type forecast struct{ remaining, estimated, actual time.Duration }

func (f *forecast) expect(remaining []suite.Cell) {
	f.remaining = 0
	for _, cell := range remaining {
		f.remaining += cell.Estimate
	}
}

func (f *forecast) finish(estimate, took time.Duration) {
	f.remaining -= estimate
	f.estimated += estimate
	f.actual += took
}

func (f forecast) left() time.Duration {
	if f.estimated == 0 {
		return f.remaining
	}
	return time.Duration(float64(f.remaining) * float64(f.actual) / float64(f.estimated))
}

func (f forecast) String() string {
	if f.remaining <= 0 {
		return ""
	}
	return ", about " + progress.Duration(f.left()) + " left"
}
