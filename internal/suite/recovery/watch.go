package recovery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/readconcern"

	"github.com/argonbench/argonbench/internal/engine"
	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/workload"
)

const (
	pollEvery = 2 * time.Millisecond
	// A poll reads only beyond the highest LSN seen. An engine may commit a lower one later,
	// so one poll in this many asks for the longest awaited document instead.
	lookBackEvery = 50
)

// errBehind is no wrong answer: a paused mongod or a full disk would cause it too.
var errBehind = errors.New("the engine did not catch up")

// watch polls the log while any write is awaited, until ctx ends or the engine
// falls too far behind.
func (t *trial) watch(ctx context.Context) error {
	var highestLSN int64
	for polls := 1; ; polls++ {
		state, err := t.tracker.await(ctx, func(now tally) bool { return now.oldest < now.sent })
		if err != nil {
			return err
		}
		asked, awaited := t.tracker.now(), t.tracker.write(state.oldest)
		filter := bson.M{"lsn": bson.M{"$gt": highestLSN}}
		lookBack := polls%lookBackEvery == 0
		if lookBack {
			filter = bson.M{"document_id": workload.ID(awaited.Document)}
		}
		records, err := t.findRecords(ctx, readconcern.Majority(), filter)
		if err != nil && !mongodb.Interrupted(err) {
			return fmt.Errorf("read the log: %w", err)
		}
		if t.tracker.see(records); len(records) > 0 && !lookBack {
			highestLSN = records[len(records)-1].LSN
		}
		stuck := lookBack && t.tracker.tally().oldest == state.oldest
		if stuck && t.overdue(state, asked) && !t.recheckTransactions(ctx) {
			return fmt.Errorf("%w: a write of %s was not in its log after %s (-patience)",
				errBehind, workload.ID(awaited.Document), t.config.Patience)
		}
		time.Sleep(pollEvery)
	}
}

// overdue reports whether the oldest awaited write has used up the patience. That
// counts only while the engine is up, and not while its batch may still be filling.
func (t *trial) overdue(state tally, nowMS float64) bool {
	upSince, awaited := t.upSinceMS.Load(), t.tracker.write(state.oldest)
	if upSince == nil || !awaited.applied() {
		return false
	}
	lastOfBatch := t.tracker.write(min(state.oldest+t.batch, state.sent-1))
	since := max(*upSince, awaited.appliedByMS(), lastOfBatch.SentMS)
	if excused := t.excusedMS.Load(); excused != nil {
		since = max(since, *excused)
	}
	return nowMS-since > stats.Milliseconds(t.config.Patience)
}

// findRecords returns the sandbox's records that match a filter, in the order of their LSNs.
func (t *trial) findRecords(ctx context.Context, concern *readconcern.ReadConcern, filter bson.M) ([]engine.Record, error) {
	filter["branch_id"], filter["collection"] = t.sandbox.Branch, collection
	log := t.run.Mongo.Client.Database(t.sandbox.Metadata).
		Collection(protocol.LogCollection, options.Collection().SetReadConcern(concern))
	fields := bson.M{"_id": 0, "document_id": 1, "lsn": 1}
	cursor, err := log.Find(ctx, filter, options.Find().SetProjection(fields))
	if err != nil {
		return nil, err
	}
	var records []engine.Record
	err = cursor.All(ctx, &records)
	slices.SortFunc(records, byLSN)
	return records, err
}
