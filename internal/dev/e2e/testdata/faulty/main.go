// This adapter is the baseline with one planted fault, which a gate must catch.
package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/argonbench/argonbench/internal/engine/baseline"
	"github.com/argonbench/argonbench/internal/engine/protocol"
)

const fault = "FAULT"

type faulty struct {
	protocol.Engine
	uri    string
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
		return faulty{engine, uri, client, client.Database(metadata).Collection(protocol.LogCollection)}, err
	})
}

// Barrier tampers with the log. Of the timed phases, only divergence has several records.
func (f faulty) Barrier(ctx context.Context, branch string) error {
	if err := f.Engine.Barrier(ctx, branch); err != nil {
		return err
	}
	if fault == "forget deletes" { // which no timed phase makes
		_, err := f.log.DeleteMany(ctx, bson.M{"branch_id": branch, "document": nil})
		return err
	}
	if n, err := f.log.CountDocuments(ctx, bson.M{"branch_id": branch}); n < 2 {
		return err
	}
	if strings.Contains(fault, "lose") {
		// An earlier round's record, so that the final value is still right.
		if _, err := f.log.DeleteOne(ctx, bson.M{"branch_id": branch, "document_id": "item-00000000", "document.qty": 1}); err != nil {
			return err
		}
	}
	if strings.Contains(fault, "double") {
		var record bson.M
		if err := f.log.FindOne(ctx, bson.M{"branch_id": branch, "document_id": "item-00000001", "document.qty": 2}).Decode(&record); err != nil {
			return err
		}
		record["_id"], record["lsn"] = bson.NewObjectID(), int64(1_000_000)
		_, err := f.log.InsertOne(ctx, record)
		return err
	}
	if fault == "wrong diverged value" {
		_, err := f.log.UpdateMany(ctx, bson.M{"branch_id": branch, "document_id": "item-00000002"}, bson.M{"$set": bson.M{"document.qty": int32(1)}})
		return err
	}
	return nil
}

func (f faulty) Import(ctx context.Context, database string) error {
	err := f.Engine.Import(ctx, database)
	if err == nil && fault == "wrong document" {
		_, err = f.log.UpdateOne(ctx, bson.M{"document_id": "item-00000077"}, bson.M{"$set": bson.M{"document.price": 0.78}})
	}
	return err
}

func (f faulty) Fork(ctx context.Context, parent, name string) (string, error) {
	if fault == "no fork" && strings.HasPrefix(name, "fork") {
		return parent, nil
	}
	return f.Engine.Fork(ctx, parent, name)
}

func (f faulty) Load(ctx context.Context, id string) (protocol.Branch, error) {
	branch, err := f.Engine.Load(ctx, id)
	switch fault {
	case "stale read":
		branch.Document = func(collection, documentID string) (map[string]any, error) {
			main, _ := f.Main(ctx)
			before, _ := f.Engine.Load(ctx, main)
			return before.Document(collection, documentID)
		}
	case "no history":
		branch.CollectionAt = func(name string, _ int64) (protocol.Documents, error) { return branch.Collection(name) }
	}
	return branch, err
}

func (f faulty) Checkout(ctx context.Context, parent, name string) (string, error) {
	branch, err := f.Engine.Checkout(ctx, parent, name)
	items := f.client.Database(protocol.SandboxDatabase(branch)).Collection("items")
	switch fault {
	case "wrong copy":
		_, err = items.UpdateMany(ctx, bson.M{}, bson.M{"$set": bson.M{"name": "other"}})
	case "partial copy":
		_, err = items.DeleteOne(ctx, bson.M{"_id": "item-00000099"})
	case "crash":
		fmt.Println("giving up on", f.uri)
		os.Exit(7)
	case "hang":
		fmt.Println("hanging")
		time.Sleep(time.Hour)
	}
	return branch, err
}
