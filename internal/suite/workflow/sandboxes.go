package workflow

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/workload"
)

const batchDocuments, batchSandboxes = 2_000_000, 64

// sandboxBatch is how many sandboxes exist at once. Checking, checkpointing
// and dropping them would disturb other workers' timers, so that waits until a
// batch has ended; and each is a full copy, so batches are bounded.
func sandboxBatch(cell Cell) int {
	turns := min(batchDocuments/cell.Documents, batchSandboxes) / cell.Workers
	return max(1, turns) * cell.Workers
}

func (t *trial) sandboxes(ctx context.Context) error {
	total, batch := t.config.WorkflowSamples, sandboxBatch(t.Cell)
	for first := 0; first < total; first += batch {
		t.run.Progress.Statusf("%s: sandbox %d of %d", t.Cell, first+1, total)
		branches := make([]string, min(batch, total-first))
		err := t.share(ctx, first, first+len(branches), func(ctx context.Context, i int) (err error) {
			branches[i-first], err = t.useSandbox(ctx, i)
			return err
		})
		if err != nil {
			return err
		}
		if err := t.settleSandboxes(ctx, first, branches); err != nil {
			return err
		}
	}
	return nil
}

// useSandbox takes one sample of five metrics: it makes a sandbox, reads a
// document, changes it, and waits for the change to reach the log.
func (t *trial) useSandbox(ctx context.Context, i int) (branch string, err error) {
	if branch, t.times[SandboxReady][i], err = t.engine.Sandbox(ctx, t.parent, fmt.Sprint("sandbox-", i)); err != nil {
		return "", err
	}
	document := i % t.Documents
	byID := bson.M{"_id": workload.ID(document)}

	began := time.Now()
	client, err := t.run.Mongo.NewClient()
	if err != nil {
		return "", err
	}
	defer mongodb.Disconnect(client)
	items := sandboxItems(client, branch)
	var found bson.M
	err = items.FindOne(ctx, byID).Decode(&found)
	t.times[FirstQuery][i] = time.Since(began)
	if want := workload.Fields(document, 0); errors.Is(err, mongo.ErrNoDocuments) || err == nil && !maps.Equal(found, want) {
		return "", missed("the first query of a sandbox", want, found)
	} else if err != nil {
		return "", err
	}

	began = time.Now()
	if _, err := items.UpdateOne(ctx, byID, increment); err != nil {
		return "", err
	}
	acknowledged := time.Now()
	if err := t.awaitRecord(ctx, branch, workload.ID(document)); err != nil {
		return "", err
	}
	observed := time.Now()
	t.times[WriteAck][i] = acknowledged.Sub(began)
	t.times[AckToObserved][i] = observed.Sub(acknowledged)
	t.times[WriteToObserved][i] = observed.Sub(began)

	// A capture left running would read every later checkout's oplog entries.
	if _, err := t.engine.Barrier(ctx, branch); err != nil {
		return "", err
	}
	return branch, t.engine.StopCapture(ctx, branch)
}

var increment = bson.M{"$inc": bson.M{"qty": int32(1)}}

func sandboxItems(client *mongo.Client, branch string) *mongo.Collection {
	return client.Database(protocol.SandboxDatabase(branch)).Collection(workload.Collection)
}

func (t *trial) awaitRecord(ctx context.Context, branch, id string) error {
	for deadline := time.Now().Add(t.patience()); time.Now().Before(deadline); {
		if found, err := t.log.Has(ctx, branch, workload.Collection, id); found || err != nil {
			return err
		}
		select {
		case <-time.After(time.Duration(t.config.CapturePollMS) * time.Millisecond):
		case <-t.engine.Done():
			return t.engine.Crashed("capture")
		}
	}
	return missed("log records of "+id+" within "+t.patience().String(), 1, 0)
}

// settleSandboxes checks, observes and discards a batch, while no timer runs.
func (t *trial) settleSandboxes(ctx context.Context, first int, branches []string) error {
	for offset, branch := range branches {
		if err := t.checkSandbox(ctx, branch, (first+offset)%t.Documents); err != nil {
			return err
		}
	}
	sizes, err := t.run.Mongo.Sizes(ctx, sandboxDatabases(branches)...)
	if err != nil {
		return err
	}
	t.Storage.Checkouts = append(t.Storage.Checkouts, sizes...)
	for _, branch := range branches {
		if err := t.engine.Discard(ctx, branch); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) checkSandbox(ctx context.Context, branch string, document int) error {
	if copied, err := sandboxItems(t.run.Mongo.Client, branch).EstimatedDocumentCount(ctx); err != nil {
		return err
	} else if copied != int64(t.Documents) {
		return missed("documents in a sandbox", t.Documents, copied)
	}
	if _, err := t.checkRecords(ctx, branch, document, document+1, 1); err != nil {
		return err
	}
	var want protocol.Digest
	id := workload.ID(document)
	want.Add(id, workload.Fields(document, 1))
	got, err := t.engine.ReadDocument(ctx, branch, workload.Collection, id)
	if err == nil && got != want {
		return missed("materialized "+id+" after its write", "qty 1, with digest "+want.String(), got)
	}
	return err
}

func sandboxDatabases(branches []string) []string {
	names := make([]string, len(branches))
	for i, branch := range branches {
		names[i] = protocol.SandboxDatabase(branch)
	}
	return names
}
