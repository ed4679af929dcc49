package workflow

import (
	"context"
	"time"

	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/workload"
)

func (t *trial) divergence(ctx context.Context) error {
	branches, diverged := make([]string, t.Workers), t.data.Branch()
	rounds := t.data.Write(diverged.Head, t.config.divergence(t.Cell))
	each := func(do func(ctx context.Context, worker int) error) func() error {
		return func() error { return t.share(ctx, 0, t.Workers, do) }
	}
	for _, step := range []func() error{
		each(func(ctx context.Context, w int) (err error) {
			branches[w], err = t.engine.Checkout(ctx, t.parent, t.branchName("diverged", w))
			return err
		}),
		// Only now, so that no capture starts its timed work behind another's checkout.
		each(func(ctx context.Context, w int) error { return t.engine.StartCapture(ctx, branches[w]) }),
		func() error { return t.observe(ctx, &t.Storage.BeforeDivergence) },
		func() error { return t.timeDivergence(ctx, branches, rounds) },
		each(func(ctx context.Context, w int) error { return t.engine.StopCapture(ctx, branches[w]) }),
		// Once more, for a record that was doubled after the barrier.
		func() error { return t.checkDivergedRecords(ctx, branches, rounds) },
		func() error { return t.observe(ctx, &t.Storage.AfterCapture) },
		func() error { return t.timeSnapshots(ctx, DivergedSnapshot, branches) },
		func() error { return t.observeDiverged(ctx, branches) },
		func() error { return t.checkDivergedValues(ctx, branches, t.data.Expected(diverged.Head)) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// timeDivergence counts the records as soon as the barriers have returned.
func (t *trial) timeDivergence(ctx context.Context, branches []string, rounds []workload.Round) error {
	return t.time(ctx, calls{
		metrics: []string{Divergence}, end: len(branches),
		do: func(ctx context.Context, w int, _ bool) error {
			return t.sample(ctx, Divergence, w, func() (time.Duration, error) { return t.write(ctx, branches[w], rounds...) })
		},
		check: func(ctx context.Context, _ int) error { return t.checkDivergedRecords(ctx, branches, rounds) },
	})
}

// write sends rounds of writes to a sandbox, and waits for capture.
func (t *trial) write(ctx context.Context, branch string, rounds ...workload.Round) (time.Duration, error) {
	sandbox := t.sandbox(branch)
	began := time.Now()
	for _, round := range rounds {
		if changed, err := round.Send(ctx, sandbox); err != nil {
			return 0, err
		} else if changed != len(round.Items) {
			return 0, suite.Wrong("documents changed in a round", len(round.Items), changed)
		}
	}
	writing := time.Since(began)
	barrier, err := t.engine.Barrier(ctx, branch)
	return writing + barrier, err
}

func (t *trial) checkDivergedRecords(ctx context.Context, branches []string, rounds []workload.Round) error {
	t.Storage.CapturedRecords, t.Storage.LogBytes, t.Storage.ChangedBytes = 0, 0, 0
	for _, branch := range branches {
		captured, err := t.checkRecords(ctx, branch, rounds...)
		if err != nil {
			return err
		}
		t.Storage.CapturedRecords += captured.records
		t.Storage.LogBytes += captured.bytes
	}
	for _, item := range workload.Touched(rounds) {
		t.Storage.ChangedBytes += int64(len(branches) * len(item.Raw))
	}
	return nil
}

func (t *trial) observeDiverged(ctx context.Context, branches []string) error {
	sizes, err := t.sizes(ctx, append([]string{t.metadata}, sandboxDatabases(branches)...)...)
	if err == nil {
		t.Storage.AfterSnapshots, t.Storage.Diverged = sizes[0], sizes[1:]
	}
	return err
}

// checkDivergedValues reads through the new snapshots, which were built from
// the log, so it checks both. Done before them, it would warm them up.
func (t *trial) checkDivergedValues(ctx context.Context, branches []string, want content) error {
	for _, branch := range branches {
		if err := t.checkBranch(ctx, "a diverged branch", branch, want); err != nil {
			return err
		}
	}
	return nil
}
