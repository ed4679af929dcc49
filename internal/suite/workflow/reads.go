package workflow

import (
	"context"
	"fmt"
	"time"

	"github.com/argonbench/argonbench/internal/engine"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/workload"
)

func headReads(metric string) func(*trial, context.Context) error {
	return func(t *trial, ctx context.Context) error { return t.timeReads(ctx, metric, head, t.whole) }
}

// historicalReads reads at the LSN that is a percentage of the number of documents.
func historicalReads(metric string, percent int) func(*trial, context.Context) error {
	return func(t *trial, ctx context.Context) error {
		lsn, controlRecords := int64(t.Documents)*int64(percent)/100, t.ImportHeadLSN-int64(t.Documents)
		want := content{count: int(lsn - controlRecords)}
		if want.count < 1 {
			return fmt.Errorf("LSN %d holds no document, after this engine's %d control records: use a larger size", lsn, controlRecords)
		}
		// An engine may import in any order, so its log says which documents came first.
		err := t.log.Each(ctx, t.main, workload.Collection, func(record engine.Record) {
			if i := workload.Index(record.DocumentID); record.LSN <= lsn && i >= 0 && i < t.Documents {
				t.engine.Expect(&want.digest, workload.Raw(i, 0))
			}
		})
		if err != nil {
			return err
		}
		return t.timeReads(ctx, metric, lsn, want)
	}
}

// timeReads checks every read's count. For a check of its content the adapter
// holds on to the documents, so what is checked is what was timed.
func (t *trial) timeReads(ctx context.Context, metric string, lsn int64, want content) error {
	var kept engine.Kept
	read := func(ctx context.Context, keep bool) (took time.Duration, err error) {
		var count int
		if keep {
			kept, took, err = t.engine.ReadAndKeep(ctx, t.parent, workload.Collection, lsn)
			count = kept.Count
		} else {
			count, took, err = t.engine.Read(ctx, t.parent, workload.Collection, lsn, false)
		}
		if err == nil && count != want.count {
			err = suite.Wrong("documents read in "+metric, want.count, count)
		}
		return took, err
	}
	return t.time(ctx, calls{
		metrics: []string{metric}, end: len(t.values[metric]),
		do: func(ctx context.Context, i int, checked bool) error {
			return t.sample(ctx, metric, i, func() (time.Duration, error) { return read(ctx, checked) })
		},
		check: func(ctx context.Context, i int) error {
			found, err := kept.Digest(ctx)
			if err == nil && found != want.digest {
				return suite.Wrong(fmt.Sprintf("content of %s, read %d", metric, i+1), "the digest "+want.digest.String(), found)
			}
			return err
		},
	})
}
