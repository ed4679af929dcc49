package workflow

import (
	"context"
	"fmt"

	"github.com/argonbench/argonbench/internal/engine"
	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/workload"
)

// head is the LSN that means a branch's head.
const head = 0

func (t *trial) headReads(ctx context.Context) (err error) {
	want := workload.Digest(t.Documents, 0, 0)
	if err := t.timeReads(ctx, HeadAsShipped, head, t.Documents); err != nil {
		return err
	}
	if err := t.checkKept(ctx, HeadAsShipped, want); err != nil {
		return err
	}
	if t.times[ExplicitSnapshot][0], err = t.engine.Snapshot(ctx, t.main); err != nil {
		return err
	}
	if err := t.timeReads(ctx, HeadAfterSnapshot, head, t.Documents); err != nil {
		return err
	}
	return t.checkKept(ctx, HeadAfterSnapshot, want)
}

func (t *trial) historicalReads(ctx context.Context) error {
	if err := t.historical(ctx, Historical25, int64(t.Documents/4)); err != nil {
		return err
	}
	return t.historical(ctx, Historical50, int64(t.Documents/2))
}

func (t *trial) historical(ctx context.Context, metric string, lsn int64) error {
	controlRecords := t.ImportHeadLSN - int64(t.Documents)
	count := int(lsn - controlRecords)
	if count < 1 {
		return fmt.Errorf("LSN %d holds no document, after this engine's %d control records: use a larger size", lsn, controlRecords)
	}
	if err := t.timeReads(ctx, metric, lsn, count); err != nil {
		return err
	}
	// An engine may import in any order, so its log says which documents came first.
	var want protocol.Digest
	err := t.log.Each(ctx, t.main, workload.Collection, func(record engine.Record) {
		if i := workload.Index(record.DocumentID); record.LSN <= lsn && i >= 0 && i < t.Documents {
			want.Add(record.DocumentID, workload.Fields(i, 0))
		}
	})
	if err != nil {
		return err
	}
	return t.checkKept(ctx, metric, want)
}

// timeReads checks each read's count, and has the adapter keep the last, so
// that the content that is checked is that of a timed read.
func (t *trial) timeReads(ctx context.Context, metric string, lsn int64, want int) error {
	times := t.times[metric]
	return t.share(ctx, 0, len(times), func(ctx context.Context, i int) (err error) {
		var count int
		count, times[i], err = t.engine.Read(ctx, t.parent, workload.Collection, lsn, i == len(times)-1)
		if err == nil && count != want {
			return missed("documents read in "+metric, want, count)
		}
		return err
	})
}

func (t *trial) checkKept(ctx context.Context, what string, want protocol.Digest) error {
	got, err := t.engine.DigestKept(ctx)
	if err == nil && got != want {
		return missed("content of "+what, "the fixture's digest "+want.String(), got)
	}
	return err
}
