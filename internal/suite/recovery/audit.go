package recovery

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/readconcern"

	"github.com/argonbench/argonbench/internal/engine"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite/recovery/subject"
	"github.com/argonbench/argonbench/internal/workload"
)

var errAccount = errors.New("the log does not hold each write exactly once")

// drain returns once the log holds every write so far. None may be under way.
func (t *trial) drain(ctx context.Context) error {
	if err := t.settle(ctx); err != nil {
		return err
	}
	if err := t.subject.Barrier(ctx); err != nil {
		return fmt.Errorf("the engine did not catch up: %w", err)
	}
	return t.ledger.catchUp(ctx)
}

// check drains, counts every record, and compares every reconstructed value.
func (t *trial) check(ctx context.Context) error {
	if err := t.drain(ctx); err != nil {
		return err
	}
	began := t.ledger.now()
	log, err := t.audit(ctx)
	if err != nil {
		return err
	}
	found, err := t.subject.Reconstruct(ctx, collection, log.lastLSN)
	if err != nil {
		return fmt.Errorf("reconstruct: %w", err)
	}
	if want := contentOf(t.Writes); found != want {
		return fmt.Errorf("the log is whole, but the reconstructed values are wrong: expected %s with digest %s, found %s with digest %s",
			page.Plural(want.Documents, "document"), want.Digest, page.Count(found.Documents), found.Digest)
	}
	t.Checks = append(t.Checks, Check{began, t.ledger.now(), log.records, found.Documents})
	return nil
}

func contentOf(writes []Write) (content subject.Content) {
	for i, w := range writes {
		if w.owed() > 0 {
			content.Documents++
			content.Digest.Add(workload.ID(i), workload.Fields(i, int32(i)))
		}
	}
	return content
}

// settle asks the sandbox what became of each write that was not acknowledged.
// A majority read would miss one that is still on its way to a majority.
func (t *trial) settle(ctx context.Context) error {
	sandbox := t.documents().Clone(options.Collection().SetReadConcern(readconcern.Linearizable()))
	for i, w := range t.ledger.copyOfWrites() {
		if w.LostAck != Unknown {
			continue
		}
		switch err := sandbox.FindOne(ctx, bson.M{"_id": workload.ID(i)}).Err(); {
		case err == nil:
			t.ledger.settle(i, Applied)
		case errors.Is(err, mongo.ErrNoDocuments):
			t.ledger.settle(i, Dropped)
		default:
			return fmt.Errorf("look for %s in the sandbox: %w", workload.ID(i), err)
		}
	}
	return nil
}

type logTotals struct {
	records int
	lastLSN int64
}

// audit brings t.Writes up to date, counting each one's records in the log itself.
func (t *trial) audit(ctx context.Context) (totals logTotals, err error) {
	err = t.settle(ctx)
	t.Writes = t.ledger.copyOfWrites()
	if err != nil {
		return totals, err
	}
	var strays []string
	err = engine.OpenLog(t.run.Mongo.Client, t.sandbox.Metadata).Each(ctx, t.sandbox.Branch, collection, func(r engine.Record) {
		totals = logTotals{totals.records + 1, max(totals.lastLSN, r.LSN)}
		if i := workload.Index(r.DocumentID); i >= 0 && i < len(t.Writes) {
			t.Writes[i].Records++
		} else {
			strays = append(strays, fmt.Sprintf("%q", r.DocumentID))
		}
	})
	if err != nil {
		return totals, fmt.Errorf("count the log's records: %w", err)
	}
	faults := account(t.Writes)
	if len(strays) > 0 {
		faults = append(faults, fmt.Sprintf("%s of no write: %s", page.Plural(len(strays), "record"), abridge(strays)))
	}
	if len(faults) > 0 {
		return totals, fmt.Errorf("%w. Of %s:\n    %s", errAccount, page.Plural(len(t.Writes), "write"), strings.Join(faults, "\n    "))
	}
	return totals, nil
}
