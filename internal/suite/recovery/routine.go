package recovery

import (
	"context"
	"time"

	"github.com/argonbench/argonbench/internal/stats"
)

const (
	// routinePace keeps the number of writes, and so the cost of a check, the
	// same for any engine that is fast enough.
	routinePace     = 100 * time.Millisecond
	writesWhileDown = 10
	// A full check costs more as the log grows. The next is due after this many
	// times as long as the last one took, so they take a fifth of the time at most.
	checkSpacing = 4
)

// routine writes in a closed loop, and kills the engine halfway, while it is idle.
func (t *trial) routine(ctx context.Context) error {
	whole := stats.Milliseconds(seconds(t.config.Seconds))
	if err := t.sustain(ctx, whole/2); err != nil {
		return err
	}
	if err := t.outage(ctx, HalfwayKill, whole/2, t.writeWhileDown, t.check); err != nil {
		return err
	}
	return t.sustain(ctx, whole)
}

// sustain makes at least one write, and ends with a full check.
func (t *trial) sustain(ctx context.Context, untilMS float64) error {
	for {
		began := t.tracker.now()
		if err := t.write(ctx, t.begin(began)); err != nil {
			return err
		}
		if t.tracker.now() >= untilMS {
			return t.check(ctx)
		}
		follow := t.drain
		if t.checkIsDue() {
			follow = t.check
		}
		if err := follow(ctx); err != nil {
			return err
		}
		if err := t.tracker.sleepUntil(ctx, began+stats.Milliseconds(routinePace)); err != nil {
			return err
		}
	}
}

func (t *trial) checkIsDue() bool {
	if len(t.Checks) == 0 {
		return true
	}
	last := t.Checks[len(t.Checks)-1]
	return t.tracker.now()-last.EndedMS >= checkSpacing*(last.EndedMS-last.BeganMS)
}

func (t *trial) writeWhileDown(ctx context.Context) error {
	for range writesWhileDown {
		if err := t.write(ctx, t.begin(t.tracker.now())); err != nil {
			return err
		}
	}
	return nil
}
