package recovery

import (
	"context"
	"fmt"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/argonbench/argonbench/internal/engine"
	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/workload"
)

const pollEvery = 2 * time.Millisecond

// watch polls the log while any write is awaited, until ctx ends or the engine
// falls too far behind.
func (t *trial) watch(ctx context.Context) error {
	for {
		state, err := t.ledger.await(ctx, func(now tally) bool { return now.oldest < now.sent })
		if err != nil {
			return err
		}
		asked := t.ledger.now()
		numbers, err := t.recordsFrom(ctx, state.oldest)
		if err != nil && !mongodb.Interrupted(err) {
			return fmt.Errorf("read the log: %w", err)
		}
		t.ledger.see(numbers)
		if t.ledger.tally().oldest == state.oldest && t.overdue(state, asked) {
			return fmt.Errorf("the engine did not catch up: %s was not in its log after %s (-patience)", workload.ID(state.oldest), t.config.Patience)
		}
		time.Sleep(pollEvery)
	}
}

// overdue counts only the time for which the engine has been up.
func (t *trial) overdue(state tally, nowMS float64) bool {
	upSince := t.upSinceMS.Load()
	return upSince != nil && state.owedSinceMS > 0 && nowMS-max(*upSince, state.owedSinceMS) > stats.Milliseconds(t.config.Patience)
}

// recordsFrom lists the writes from first on that have a committed record. Ids
// sort as their numbers do, so it reads only the end of an index, however long the log.
func (t *trial) recordsFrom(ctx context.Context, first int) ([]int, error) {
	filter := bson.M{"branch_id": t.sandbox.Branch, "collection": collection, "document_id": bson.M{"$gte": workload.ID(first)}}
	cursor, err := t.run.Mongo.Client.Database(t.sandbox.Metadata).Collection(protocol.LogCollection).
		Find(ctx, filter, options.Find().SetProjection(bson.M{"_id": 0, "document_id": 1}))
	if err != nil {
		return nil, err
	}
	var records []engine.Record
	err = cursor.All(ctx, &records)
	numbers := make([]int, len(records))
	for i, record := range records {
		numbers[i] = workload.Index(record.DocumentID)
	}
	return numbers, err
}
