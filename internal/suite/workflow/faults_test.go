package workflow

import (
	"context"
	"strings"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/argonbench/argonbench/internal/dev/testkit/enginetest"
	"github.com/argonbench/argonbench/internal/engine/protocol"
)

func TestMain(m *testing.M) {
	enginetest.Main(m, func(right enginetest.Whole, metadata *mongo.Database, fault string) protocol.Engine {
		return faulty{right, fault, metadata.Collection(protocol.LogCollection)}
	})
}

// faulty is the baseline with one planted fault, which a timed phase must catch.
type faulty struct {
	enginetest.Whole
	fault string
	log   *mongo.Collection
}

func (f faulty) Import(ctx context.Context, database string) error {
	err := f.Whole.Import(ctx, database)
	if err == nil && f.fault == "wrong document" {
		_, err = f.log.UpdateOne(ctx, bson.M{"document_id": "item-00000077"}, bson.M{"$set": bson.M{"document.price": 0.78}})
	}
	return err
}

func (f faulty) Fork(ctx context.Context, parent, name string) (string, error) {
	if f.fault == "no fork" && strings.HasPrefix(name, "fork") {
		return parent, nil
	}
	return f.Whole.Fork(ctx, parent, name)
}

func (f faulty) Load(ctx context.Context, id string) (protocol.Branch, error) {
	branch, err := f.Whole.Load(ctx, id)
	switch f.fault {
	case "stale read":
		branch.Document = func(collection, documentID string) (map[string]any, error) {
			main, _ := f.Main(ctx)
			before, _ := f.Whole.Load(ctx, main)
			return before.Document(collection, documentID)
		}
	case "no history":
		branch.CollectionAt = func(name string, _ int64) (protocol.Documents, error) { return branch.Collection(name) }
	}
	return branch, err
}

func (f faulty) Checkout(ctx context.Context, parent, name string) (string, error) {
	branch, err := f.Whole.Checkout(ctx, parent, name)
	items := f.log.Database().Client().Database(protocol.SandboxDatabase(branch)).Collection("items")
	switch f.fault {
	case "wrong copy":
		_, err = items.UpdateMany(ctx, bson.M{}, bson.M{"$set": bson.M{"name": "other"}})
	case "partial copy":
		_, err = items.DeleteOne(ctx, bson.M{"_id": "item-00000099"})
	}
	return branch, err
}

// Barrier tampers with the log. Of the standard phases, only divergence has several records.
func (f faulty) Barrier(ctx context.Context, branch string) error {
	if err := f.Whole.Barrier(ctx, branch); err != nil {
		return err
	}
	if n, err := f.log.CountDocuments(ctx, bson.M{"branch_id": branch}); n < 2 {
		return err
	}
	if strings.Contains(f.fault, "lose") {
		// It is an earlier round's record, so that the final value is still right.
		if _, err := f.log.DeleteOne(ctx, bson.M{"branch_id": branch, "document_id": "item-00000000", "document.qty": 1}); err != nil {
			return err
		}
	}
	if strings.Contains(f.fault, "double") {
		var record bson.M
		if err := f.log.FindOne(ctx, bson.M{"branch_id": branch, "document_id": "item-00000001", "document.qty": 2}).Decode(&record); err != nil {
			return err
		}
		record["_id"], record["lsn"] = bson.NewObjectID(), int64(1_000_000)
		_, err := f.log.InsertOne(ctx, record)
		return err
	}
	if f.fault == "wrong diverged value" {
		_, err := f.log.UpdateMany(ctx, bson.M{"branch_id": branch, "document_id": "item-00000002"}, bson.M{"$set": bson.M{"document.qty": int32(1)}})
		return err
	}
	return nil
}

func (f faulty) Diff(ctx context.Context, branch string) (protocol.Plan, error) {
	plan, err := f.Whole.Diff(ctx, branch)
	if changes := plan.Changes; f.fault == opDiff {
		plan.Changes = func() []protocol.Change { return changes()[1:] }
	}
	return plan, err
}

func (f faulty) PreviewMerge(ctx context.Context, branch string) (protocol.Plan, error) {
	plan, err := f.Whole.PreviewMerge(ctx, branch)
	if apply := plan.Apply; f.fault == opMerge {
		plan.Apply = func(protocol.Strategy) error { return apply(protocol.Ours) }
	}
	return plan, err
}

func (f faulty) Undo(ctx context.Context, branch string, lsn int64) error {
	if f.fault == opUndo {
		lsn++
	}
	return f.Whole.Undo(ctx, branch, lsn)
}

func (f faulty) Reset(ctx context.Context, branch string, lsn int64) error {
	if f.fault == opReset {
		return nil
	}
	return f.Whole.Reset(ctx, branch, lsn)
}

func (f faulty) Collect(ctx context.Context) error {
	if f.fault == opGC {
		_, err := f.log.DeleteMany(ctx, bson.M{})
		return err
	}
	return f.Whole.Collect(ctx)
}

func (f faulty) Discard(ctx context.Context, branch string) error {
	err := f.Whole.Discard(ctx, branch)
	if err == nil && f.fault == opTree {
		_, err = f.log.InsertOne(ctx, bson.M{"branch_id": branch, "collection": "items", "document_id": "left", "lsn": int64(1_000_000)})
	}
	return err
}
