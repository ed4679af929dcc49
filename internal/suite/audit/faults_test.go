package audit

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/argonbench/argonbench/internal/dev/testkit/enginetest"
	"github.com/argonbench/argonbench/internal/engine/protocol"
)

func TestMain(m *testing.M) {
	enginetest.Main(m, func(right enginetest.Whole, meta *mongo.Database, fault string) protocol.Engine {
		return &faulty{Whole: right, fault: fault, meta: meta, log: meta.Collection(protocol.LogCollection)}
	})
}

// faulty is the baseline with one planted fault.
type faulty struct {
	enginetest.Whole
	fault string
	meta  *mongo.Database
	log   *mongo.Collection
	// late is the work that a call has put off. The next Load does it.
	late    sync.Map
	running sync.Map
	forked  sync.Map
	// changes counts, for each branch, the calls that a fault keeps track of.
	changes  sync.Map
	previews atomic.Int32 // those under way
}

// cautious is no fault. Such an engine has Argon's habits of refusing what it need not do.
const cautious = "cautious"

var errCautious = errors.New("it need not")

func (f *faulty) count(branch string) *atomic.Int32 {
	count, _ := f.changes.LoadOrStore(branch, new(atomic.Int32))
	return count.(*atomic.Int32)
}

func (f *faulty) parent(ctx context.Context, branch string) string {
	entry, _ := f.meta.Collection(protocol.BranchCollection).FindOne(ctx, bson.M{"_id": branch}).Raw()
	return entry.Lookup("parent_id").StringValue()
}

func (f *faulty) sandbox(branch string) *mongo.Database {
	return f.meta.Client().Database(protocol.SandboxDatabase(branch))
}

func (f *faulty) Import(ctx context.Context, database string) error {
	err := f.Whole.Import(ctx, database)
	switch f.fault {
	case "import skips a collection":
		_, err = f.log.DeleteMany(ctx, bson.M{"collection": "orders"})
	case "import narrows a type":
		_, err = f.log.UpdateMany(ctx, bson.M{"document.long": 5}, bson.M{"$set": bson.M{"document.long": int32(5)}})
	}
	return err
}

func (f *faulty) Fork(ctx context.Context, parent, name string) (string, error) {
	branch, err := f.Whole.Fork(ctx, parent, name)
	if first, again := f.forked.LoadOrStore(parent, branch); again && f.fault == "a fork is made where the first was" {
		return f.Whole.Fork(ctx, first.(string), name)
	}
	return branch, err
}

func (f *faulty) Checkout(ctx context.Context, parent, name string) (string, error) {
	if f.fault == "checkout of main" {
		parent, _ = f.Main(ctx)
	}
	branch, err := f.Whole.Checkout(ctx, parent, name)
	if f.fault == "checkout reorders fields" {
		sorted := bson.D{{Key: "b", Value: "$a.b"}, {Key: "m", Value: "$a.m"}, {Key: "y", Value: "$a.y"}}
		rebuild := bson.A{bson.M{"$set": bson.M{"a": bson.M{"$mergeObjects": bson.A{sorted}}}}}
		_, err = f.sandbox(branch).Collection("items").UpdateByID(ctx, "x", rebuild)
	}
	if f.fault == "checkout drops nulls" {
		_, err = f.sandbox(branch).Collection("items").UpdateMany(ctx, bson.M{}, bson.M{"$unset": bson.M{"nothing": 1}})
	}
	return branch, err
}

func (f *faulty) StartCapture(ctx context.Context, branch string) error {
	if _, again := f.running.Swap(branch, true); !again && f.fault == "start is kept in memory" {
		if _, err := f.meta.Collection(protocol.BranchCollection).UpdateByID(ctx, branch, bson.M{"$unset": bson.M{"start_token": 1}}); err != nil {
			return err
		}
	}
	return f.Whole.StartCapture(ctx, branch)
}

func (f *faulty) StopCapture(ctx context.Context, branch string) error {
	if f.fault == "stop does nothing" {
		return nil
	}
	return f.Whole.StopCapture(ctx, branch)
}

func (f *faulty) Barrier(ctx context.Context, branch string) error {
	err := f.Whole.Barrier(ctx, branch)
	switch f.fault {
	case "deletes are lost":
		_, err = f.log.DeleteMany(ctx, bson.M{"branch_id": branch, "document": nil})
	case "ObjectIds are filed alike":
		_, err = f.log.UpdateMany(ctx, bson.M{"document._id": bson.M{"$type": "objectId"}}, bson.M{"$set": bson.M{"document_id": ""}})
	case "a record has a later image":
		_, err = f.log.UpdateMany(ctx, bson.M{"branch_id": branch, "document.n": 31}, bson.M{"$set": bson.M{"document.n": int32(3)}})
	}
	return err
}

func (f *faulty) Discard(ctx context.Context, branch string) error {
	switch f.fault {
	case "discard is late":
		time.AfterFunc(time.Minute, func() { _ = f.Whole.Discard(ctx, branch) })
		return nil
	case "discard takes others' records":
		_, _ = f.log.DeleteMany(ctx, bson.M{"document_id": "stopped"})
	}
	return f.Whole.Discard(ctx, branch)
}

func (f *faulty) Load(ctx context.Context, id string) (protocol.Branch, error) {
	if work, found := f.late.LoadAndDelete(id); found {
		if err := work.(func() error)(); err != nil {
			return protocol.Branch{}, err
		}
	}
	b, err := f.Whole.Load(ctx, id)
	right := b
	switch f.fault {
	case "snapshot is late":
		b.Snapshot = func() error { f.late.Store(id, right.Snapshot); return nil }
	case "snapshot skips a collection":
		b.Snapshot = func() error {
			err := right.Snapshot()
			_, _ = f.meta.Collection("snapshots").DeleteMany(ctx, bson.M{"collection": "orders"})
			_, _ = f.meta.Collection("snapshot_chunks").DeleteMany(ctx, bson.M{"documents.nested.of": "orders"})
			return err
		}
	case cautious:
		b.Snapshot = func() error {
			if n, _ := f.meta.Collection("snapshots").CountDocuments(ctx, bson.M{"branch_id": id, "lsn": right.Head}); n > 0 {
				return errCautious
			}
			return right.Snapshot()
		}
	case "history hides its refusal":
		b.CollectionAt = func(name string, lsn int64) (protocol.Documents, error) {
			documents, _ := right.CollectionAt(name, lsn)
			return documents, nil
		}
	case "history is one short":
		b.CollectionAt = func(name string, lsn int64) (protocol.Documents, error) { return right.CollectionAt(name, lsn-1) }
	case "a point read finds the deleted":
		b.Document = func(collection, documentID string) (map[string]any, error) {
			if document, err := right.Document(collection, documentID); document != nil || err != nil {
				return document, err
			}
			main, _ := f.Main(ctx)
			imported, _ := f.Whole.Load(ctx, main)
			return imported.Document(collection, documentID)
		}
	case "a read works after its timer":
		b.Collection = func(name string) (protocol.Documents, error) {
			documents, err := right.Collection(name)
			documents.Each = func(visit func(string, map[string]any)) {
				again, _ := right.Collection(name)
				again.Each(visit)
			}
			return documents, err
		}
	}
	return b, err
}

func (f *faulty) Diff(ctx context.Context, branch string) (protocol.Plan, error) {
	plan, err := f.Whole.Diff(ctx, branch)
	changes := plan.Changes
	switch f.fault {
	case "diff hides conflicts":
		plan.Changes = func() []protocol.Change {
			return slices.DeleteFunc(changes(), func(c protocol.Change) bool { return c.Conflict })
		}
	case "diff stops at 1000":
		plan.Changes = func() []protocol.Change { return changes()[:min(1000, len(changes()))] }
	}
	return plan, err
}

func (f *faulty) PreviewMerge(ctx context.Context, branch string) (protocol.Plan, error) {
	if f.previews.Add(1) > 1 && f.fault == "plans are mixed up" {
		branch = f.parent(ctx, branch)
	}
	defer f.previews.Add(-1)
	plan, err := f.Whole.PreviewMerge(ctx, branch)
	apply := plan.Apply
	afresh := func(winner protocol.Strategy) error {
		fresh, _ := f.Whole.PreviewMerge(ctx, branch)
		return fresh.Apply(winner)
	}
	switch f.fault {
	case "the branch always wins":
		plan.Apply = func(protocol.Strategy) error { return apply(protocol.Theirs) }
	case "a stale plan is applied":
		plan.Apply = afresh
	case "a stale plan is refused too late":
		plan.Apply = func(winner protocol.Strategy) error {
			refusal := apply(winner)
			if refusal != nil {
				_ = afresh(winner)
			}
			return refusal
		}
	case "a merge takes later writes":
		plan.Apply = func(winner protocol.Strategy) error {
			if err := apply(winner); err != nil {
				return err
			}
			return afresh(winner)
		}
	case cautious: // a merge fences its source too, and the source must not have moved
		fence := f.count(f.parent(ctx, branch))
		fenced := fence.Load()
		source, _ := f.Load(ctx, branch)
		plan.Apply = func(winner protocol.Strategy) error {
			if now, _ := f.Load(ctx, branch); now.Head != source.Head || fence.Load() != fenced {
				return errCautious
			}
			f.count(branch).Add(1)
			return apply(winner)
		}
	}
	return plan, err
}

func (f *faulty) Undo(ctx context.Context, branch string, lsn int64) error {
	switch f.fault {
	case "undo stops short":
		lsn++
	case "undo hides its refusal":
		_ = f.Whole.Undo(ctx, branch, lsn)
		return nil
	}
	return f.Whole.Undo(ctx, branch, lsn)
}

func (f *faulty) Reset(ctx context.Context, branch string, lsn int64) error {
	switch {
	case f.fault == "reset takes what a fork needs":
		_, err := f.log.DeleteMany(ctx, bson.M{"branch_id": branch, "lsn": bson.M{"$gt": lsn}})
		return err
	case f.fault == "a second reset is ignored" && f.count(branch).Add(1) == 2:
		return nil
	}
	return f.Whole.Reset(ctx, branch, lsn)
}

func (f *faulty) Collect(ctx context.Context) error {
	switch f.fault {
	case "gc does nothing":
		return nil
	case "gc takes what a fork needs": // the first write of a, which its snapshot covers
		_, _ = f.log.DeleteOne(ctx, bson.M{"document_id": "É.$/1"})
	}
	return f.Whole.Collect(ctx)
}
