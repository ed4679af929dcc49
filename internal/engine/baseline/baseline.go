// Package baseline is branching done plainly on MongoDB: a log collection, a
// change stream, and copies. It is the reference that Argon is set beside.
//
// Each branch numbers its own records upward from the LSN that it was forked
// at, and its head is its last record. So there is no counter to share, and no
// head that could disagree with the log after a crash.
package baseline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/readpref"
	"go.mongodb.org/mongo-driver/v2/mongo/writeconcern"

	"github.com/argonbench/argonbench/internal/engine/protocol"
)

const (
	mainName  = "main"
	batchSize = 1000
)

type engine struct {
	client                           *mongo.Client
	branches, log, snapshots, chunks *mongo.Collection

	editing sync.Mutex // held while the engine itself writes to a branch

	mu       sync.Mutex
	captures map[string]*capture
}

type branch struct {
	ID     string `bson:"_id"`
	Name   string `bson:"name"`
	Parent string `bson:"parent_id,omitempty"`
	// Base is the parent's head at the fork.
	Base        int64    `bson:"base_lsn"`
	Collections []string `bson:"collections"`
	Sandbox     bool     `bson:"sandbox,omitempty"`
	// Indexes are those of its parent at the fork. A sandbox's database may have others by now.
	Indexes []index `bson:"indexes,omitempty"`
	// Collected is the LSN below which the branch may have lost records to Collect.
	Collected int64 `bson:"collected_lsn,omitempty"`
	// Start is where a sandbox's change stream begins.
	Start bson.Raw `bson:"start_token,omitempty"`
}

// A record is one change. A deletion has no Document.
type record struct {
	Branch     string   `bson:"branch_id"`
	LSN        int64    `bson:"lsn"`
	Collection string   `bson:"collection"`
	DocumentID string   `bson:"document_id"`
	Document   bson.Raw `bson:"document,omitempty"`
	// Token is the change stream's position after this change.
	Token bson.Raw `bson:"token,omitempty"`
}

// Open is the baseline's protocol.Opener.
func Open(ctx context.Context, uri, metadata string) (protocol.Engine, error) {
	client, err := mongo.Connect(options.Client().ApplyURI(uri).
		SetWriteConcern(writeconcern.Majority()).SetReadPreference(readpref.Primary()))
	if err != nil {
		return nil, err
	}
	db := client.Database(metadata)
	e := &engine{
		client:    client,
		branches:  db.Collection(protocol.BranchCollection),
		log:       db.Collection(protocol.LogCollection),
		snapshots: db.Collection("snapshots"),
		chunks:    db.Collection("snapshot_chunks"),
		captures:  map[string]*capture{},
	}
	_, err = e.log.Indexes().CreateMany(ctx, []mongo.IndexModel{
		{Keys: ascending("branch_id", "lsn"), Options: options.Index().SetUnique(true)},
		{Keys: ascending("branch_id", "collection", "document_id", "lsn")},
	})
	// Creating a collection takes longer than most of what is timed, so none is left to first use.
	for _, collection := range []*mongo.Collection{e.branches, e.snapshots, e.chunks} {
		err = errors.Join(err, db.CreateCollection(ctx, collection.Name()))
	}
	return e, err
}

func ascending(fields ...string) bson.D {
	var keys bson.D
	for _, field := range fields {
		keys = append(keys, bson.E{Key: field, Value: 1})
	}
	return keys
}

func (e *engine) Import(ctx context.Context, database string) error {
	source := e.client.Database(database)
	names, err := source.ListCollectionNames(ctx, bson.M{})
	if err != nil {
		return err
	}
	slices.Sort(names) // MongoDB lists them in no fixed order, and the log should be the same each time
	main := branch{ID: bson.NewObjectID().Hex(), Name: mainName, Collections: names}
	if main.Indexes, err = listIndexes(ctx, source, names); err != nil {
		return err
	}
	records := batch[record]{into: e.log}
	var lsn int64
	for _, name := range names {
		err := each(ctx, source.Collection(name), bson.M{}, ascending("_id"), func(document bson.Raw) error {
			lsn++
			return records.add(ctx, record{main.ID, lsn, name, idText(document.Lookup("_id")), document, nil})
		})
		if err != nil {
			return err
		}
	}
	if err := records.flush(ctx); err != nil {
		return err
	}
	_, err = e.branches.InsertOne(ctx, main)
	return err
}

func (e *engine) Main(ctx context.Context) (string, error) {
	var main branch
	err := e.branches.FindOne(ctx, bson.M{"name": mainName, "parent_id": nil}).Decode(&main)
	return main.ID, err
}

func (e *engine) Fork(ctx context.Context, parent, name string) (string, error) {
	child, err := e.fork(ctx, branch{Name: name, Parent: parent})
	return child.ID, err
}

// fork completes a new branch, and stores it.
func (e *engine) fork(ctx context.Context, child branch) (branch, error) {
	parent, head, err := e.load(ctx, child.Parent)
	if err != nil {
		return child, err
	}
	child.ID, child.Base, child.Collections = bson.NewObjectID().Hex(), head.lsn, parent.Collections
	if child.Indexes = parent.Indexes; parent.Sandbox {
		if child.Indexes, err = listIndexes(ctx, e.sandbox(parent.ID), parent.Collections); err != nil {
			return child, err
		}
	}
	_, err = e.branches.InsertOne(ctx, child)
	return child, err
}

func (e *engine) Load(ctx context.Context, id string) (protocol.Branch, error) {
	b, head, err := e.load(ctx, id)
	at := func(name string, lsn int64) (protocol.Documents, error) {
		return protocol.Collect(e.materialize(ctx, b, name, lsn))
	}
	return protocol.Branch{
		Head:         head.lsn,
		Collection:   func(name string) (protocol.Documents, error) { return at(name, head.lsn) },
		CollectionAt: at,
		Document: func(collection, id string) (map[string]any, error) {
			return e.document(ctx, b, collection, id, head.lsn)
		},
		Snapshot: func() error { return e.snapshot(ctx, b, head.lsn) },
		Snapshots: func() (int, error) {
			n, err := e.snapshots.CountDocuments(ctx, bson.M{"branch_id": id})
			return int(n), err
		},
	}, err
}

// A position is a point in a branch's log, and the same point in its change stream.
type position struct {
	lsn   int64
	token bson.Raw
}

func (e *engine) branch(ctx context.Context, id string) (b branch, err error) {
	if err := e.branches.FindOne(ctx, bson.M{"_id": id}).Decode(&b); err != nil {
		return b, fmt.Errorf("branch %s: %w", id, err)
	}
	return b, nil
}

// load reads a branch's head, and then the branch, which so lists every collection under that head.
func (e *engine) load(ctx context.Context, id string) (branch, position, error) {
	last, found, err := newest[record](ctx, e.log, bson.M{"branch_id": id})
	if err != nil {
		return branch{}, position{}, err
	}
	b, err := e.branch(ctx, id)
	if !found {
		return b, position{b.Base, b.Start}, err
	}
	return b, position{last.LSN, last.Token}, err
}

func (e *engine) Close(ctx context.Context) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, c := range e.captures {
		c.stop()
	}
	return e.client.Disconnect(ctx)
}
