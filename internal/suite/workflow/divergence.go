package workflow

import (
	"context"
	"fmt"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/argonbench/argonbench/internal/engine"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/workload"
)

func (t *trial) divergence(ctx context.Context) error {
	branches := make([]string, t.Workers)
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
		func() error { return t.timeDivergence(ctx, branches) },
		each(func(ctx context.Context, w int) error { return t.engine.StopCapture(ctx, branches[w]) }),
		// Once more, for a record that was doubled after the barrier.
		func() error { return t.checkDivergedRecords(ctx, branches) },
		func() error { return t.observe(ctx, &t.Storage.AfterCapture) },
		func() error { return t.timeSnapshots(ctx, DivergedSnapshot, branches) },
		func() error { return t.observeDiverged(ctx, branches) },
		func() error { return t.checkDivergedValues(ctx, branches) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// timeDivergence counts the records as soon as the barriers have returned.
func (t *trial) timeDivergence(ctx context.Context, branches []string) error {
	return t.time(ctx, calls{
		metrics: []string{Divergence}, end: len(branches),
		do: func(ctx context.Context, w int, _ bool) error {
			return t.sample(ctx, Divergence, w, func() (time.Duration, error) { return t.diverge(ctx, branches[w]) })
		},
		check: func(ctx context.Context, _ int) error { return t.checkDivergedRecords(ctx, branches) },
	})
}

// diverge changes the first documents of a sandbox, round after round, and
// waits for capture.
func (t *trial) diverge(ctx context.Context, branch string) (time.Duration, error) {
	updates := make([]mongo.WriteModel, t.config.changed(t.Cell))
	for i := range updates {
		updates[i] = mongo.NewUpdateOneModel().SetFilter(bson.M{"_id": workload.ID(i)}).SetUpdate(increment)
	}
	items := sandboxItems(t.run.Mongo.Client, branch)
	began := time.Now()
	for range t.config.DivergenceRounds {
		result, err := items.BulkWrite(ctx, updates)
		if err != nil {
			return 0, err
		}
		if result.ModifiedCount != int64(len(updates)) {
			return 0, suite.Wrong("documents changed in a round", len(updates), result.ModifiedCount)
		}
	}
	writing := time.Since(began)
	barrier, err := t.engine.Barrier(ctx, branch)
	return writing + barrier, err
}

func (t *trial) checkDivergedRecords(ctx context.Context, branches []string) error {
	changed := t.config.changed(t.Cell)
	t.Storage.CapturedRecords, t.Storage.LogBytes, t.Storage.ChangedBytes = 0, 0, 0
	for _, branch := range branches {
		captured, err := t.checkRecords(ctx, branch, 0, changed, t.config.DivergenceRounds)
		if err != nil {
			return err
		}
		t.Storage.CapturedRecords += captured.records
		t.Storage.LogBytes += captured.bytes
		t.Storage.ChangedBytes += workload.Bytes(changed) // an int32 stays the same size
	}
	return nil
}

type tally struct{ records, bytes int64 }

// checkRecords demands exactly so many records of each document from first to
// end-1, and none of any other. A total alone would let a loss and a duplicate cancel.
func (t *trial) checkRecords(ctx context.Context, branch string, first, end, each int) (tally, error) {
	var total tally
	counts := make([]int, end-first)
	err := t.log.Each(ctx, branch, workload.Collection, func(record engine.Record) {
		total.records++
		total.bytes += record.Bytes
		if i := workload.Index(record.DocumentID); i >= first && i < end {
			counts[i-first]++
		}
	})
	if err != nil {
		return total, err
	}
	want := int64(len(counts) * each)
	for i, count := range counts {
		if count != each {
			what := fmt.Sprintf("log records of %s (the sandbox has %d of %d in all)", workload.ID(first+i), total.records, want)
			return total, suite.Wrong(what, each, count)
		}
	}
	if total.records != want {
		return total, suite.Wrong("log records of a sandbox", want, total.records)
	}
	return total, nil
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
func (t *trial) checkDivergedValues(ctx context.Context, branches []string) error {
	want := t.changed(0, t.config.changed(t.Cell), int32(t.config.DivergenceRounds))
	for _, branch := range branches {
		if err := t.checkBranch(ctx, "a diverged branch", branch, want); err != nil {
			return err
		}
	}
	return nil
}
