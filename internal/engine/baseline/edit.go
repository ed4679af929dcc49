package baseline

import (
	"context"
	"errors"
	"fmt"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/argonbench/argonbench/internal/engine/protocol"
)

// An edit is a write that the engine makes itself. An absent document is nil.
type edit struct {
	protocol.Change
	before, after bson.Raw
}

func (e *engine) Undo(ctx context.Context, id string, lsn int64) error { return e.rewind(ctx, id, lsn) }

// Reset appends as Undo does, since a fork may rest on the records after lsn.
func (e *engine) Reset(ctx context.Context, id string, lsn int64) error {
	return e.rewind(ctx, id, lsn)
}

// rewind writes whatever makes a branch read as it did at an LSN.
func (e *engine) rewind(ctx context.Context, id string, lsn int64) error {
	b, head, err := e.load(ctx, id)
	if err != nil {
		return err
	}
	if lsn < b.Base || lsn > head.lsn {
		return fmt.Errorf("LSN %d is not between the branch's fork, %d, and its head, %d", lsn, b.Base, head.lsn)
	}
	var edits []edit
	for _, collection := range b.Collections {
		then, thenErr := e.replay(ctx, b, collection, lsn)
		now, nowErr := e.replay(ctx, b, collection, head.lsn)
		if err := errors.Join(thenErr, nowErr); err != nil {
			return err
		}
		for _, id := range differences(now, then) {
			edits = append(edits, edit{protocol.Change{Collection: collection, DocumentID: id}, now[id], then[id]})
		}
	}
	return e.apply(ctx, id, head.lsn, edits)
}

// apply makes edits that were planned when the branch's head was at lsn.
func (e *engine) apply(ctx context.Context, id string, lsn int64, edits []edit) error {
	e.editing.Lock()
	defer e.editing.Unlock()
	b, head, err := e.load(ctx, id)
	switch {
	case err != nil:
		return err
	case head.lsn != lsn:
		return fmt.Errorf("the plan is stale: the head has moved from LSN %d to %d", lsn, head.lsn)
	case b.Sandbox:
		return e.editSandbox(ctx, id, edits)
	}
	records := batch[record]{into: e.log}
	for _, edit := range edits {
		if err := e.list(ctx, &b, edit.Collection); err != nil {
			return err
		}
		lsn++
		if err := records.add(ctx, record{id, lsn, edit.Collection, edit.DocumentID, edit.after, nil}); err != nil {
			return err
		}
	}
	return records.flush(ctx)
}

// editSandbox writes as any client would, and leaves the log to capture.
func (e *engine) editSandbox(ctx context.Context, id string, edits []edit) error {
	writes := map[string][]mongo.WriteModel{}
	byID := func(document bson.Raw) bson.M { return bson.M{"_id": bson.M{"$eq": document.Lookup("_id")}} }
	for _, edit := range edits {
		var write mongo.WriteModel
		if edit.after == nil {
			write = mongo.NewDeleteOneModel().SetFilter(byID(edit.before))
		} else {
			write = mongo.NewReplaceOneModel().SetFilter(byID(edit.after)).SetReplacement(edit.after).SetUpsert(true)
		}
		writes[edit.Collection] = append(writes[edit.Collection], write)
	}
	for collection, list := range writes {
		if _, err := e.sandbox(id).Collection(collection).BulkWrite(ctx, list); err != nil {
			return err
		}
	}
	return nil
}
