// This adapter is the baseline with one planted fault in an operation, or one that tells what a document holds.
package main

import (
	"context"
	"fmt"
	"os"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/argonbench/argonbench/internal/engine/baseline"
	"github.com/argonbench/argonbench/internal/engine/protocol"
)

const fault = "FAULT"

type whole interface {
	protocol.Engine
	protocol.Differ
	protocol.Merger
	protocol.Undoer
	protocol.Resetter
	protocol.Collector
}

type faulty struct {
	whole
	client *mongo.Client
	log    *mongo.Collection
}

func main() {
	protocol.Main(func(ctx context.Context, uri, metadata string) (protocol.Engine, error) {
		client, err := mongo.Connect(options.Client().ApplyURI(uri))
		if err != nil {
			return nil, err
		}
		engine, err := baseline.Open(ctx, uri, metadata)
		if err != nil || fault == "lacking" {
			return struct{ protocol.Engine }{engine}, err
		}
		return faulty{engine.(whole), client, client.Database(metadata).Collection(protocol.LogCollection)}, nil
	})
}

func (f faulty) Diff(ctx context.Context, branch string) (protocol.Plan, error) {
	plan, err := f.whole.Diff(ctx, branch)
	if err != nil {
		return plan, err
	}
	changes := plan.Changes()
	fmt.Fprintln(os.Stderr, changes)
	switch fault {
	case "diff":
		plan.Changes = func() []protocol.Change { return changes[1:] }
	case "refuse":
		return plan, fmt.Errorf("cannot compare %v", changes)
	case "crash":
		panic(fmt.Sprint(changes))
	}
	return plan, nil
}

func (f faulty) PreviewMerge(ctx context.Context, branch string) (protocol.Plan, error) {
	plan, err := f.whole.PreviewMerge(ctx, branch)
	if apply := plan.Apply; fault == "merge" {
		plan.Apply = func(protocol.Strategy) error { return apply(protocol.Ours) }
	}
	return plan, err
}

func (f faulty) Undo(ctx context.Context, branch string, lsn int64) error {
	if fault == "undo" {
		lsn++
	}
	return f.whole.Undo(ctx, branch, lsn)
}

func (f faulty) Reset(ctx context.Context, branch string, lsn int64) error {
	if fault == "reset" {
		return nil
	}
	return f.whole.Reset(ctx, branch, lsn)
}

func (f faulty) Collect(ctx context.Context) error {
	if fault == "gc" {
		_, err := f.log.DeleteMany(ctx, bson.M{})
		return err
	}
	return f.whole.Collect(ctx)
}

func (f faulty) Discard(ctx context.Context, branch string) error {
	err := f.whole.Discard(ctx, branch)
	if err == nil && fault == "tree" {
		_, err = f.log.InsertOne(ctx, bson.M{"branch_id": branch, "collection": "orders", "document_id": "left", "lsn": int64(1_000_000)})
	}
	return err
}

func (f faulty) Checkout(ctx context.Context, parent, name string) (string, error) {
	branch, err := f.whole.Checkout(ctx, parent, name)
	if err == nil && fault == "copy" {
		orders := f.client.Database(protocol.SandboxDatabase(branch)).Collection("orders")
		_, err = orders.UpdateMany(ctx, bson.M{}, bson.M{"$set": bson.M{"added": true}})
	}
	return branch, err
}
