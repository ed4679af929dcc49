// This adapter is the baseline with one planted fault, for tests of what a whole run does about it.
package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/argonbench/argonbench/internal/engine/baseline"
	"github.com/argonbench/argonbench/internal/engine/protocol"
)

const fault = "FAULT"

// Of the optional operations, it has Diff alone.
type faulty struct {
	protocol.Engine
	uri string
	log *mongo.Collection
}

func main() {
	protocol.Main(func(ctx context.Context, uri, metadata string) (protocol.Engine, error) {
		client, err := mongo.Connect(options.Client().ApplyURI(uri))
		if err != nil {
			return nil, err
		}
		engine, err := baseline.Open(ctx, uri, metadata)
		return faulty{engine, uri, client.Database(metadata).Collection(protocol.LogCollection)}, err
	})
}

func (f faulty) Barrier(ctx context.Context, branch string) error {
	err := f.Engine.Barrier(ctx, branch)
	if err == nil && fault == "forget deletes" { // which no timed phase makes
		_, err = f.log.DeleteMany(ctx, bson.M{"branch_id": branch, "document": nil})
	}
	return err
}

func (f faulty) Checkout(ctx context.Context, parent, name string) (string, error) {
	branch, err := f.Engine.Checkout(ctx, parent, name)
	sandbox := f.log.Database().Client().Database(protocol.SandboxDatabase(branch))
	switch fault {
	case "wrong copy":
		for _, collection := range []string{"items", "orders"} {
			_, err = sandbox.Collection(collection).UpdateMany(ctx, bson.M{}, bson.M{"$set": bson.M{"added": true}})
		}
	case "crash":
		fmt.Println("giving up on", f.uri)
		os.Exit(7)
	case "hang":
		fmt.Println("hanging")
		time.Sleep(time.Hour)
	}
	return branch, err
}

// Diff tells the documents' ids in every way that an engine could.
func (f faulty) Diff(ctx context.Context, branch string) (protocol.Plan, error) {
	plan, err := f.Engine.(protocol.Differ).Diff(ctx, branch)
	if err != nil {
		return plan, err
	}
	changes := plan.Changes()
	fmt.Fprintln(os.Stderr, changes)
	switch fault {
	case "short diff":
		plan.Changes = func() []protocol.Change { return changes[1:] }
	case "refused diff":
		return plan, fmt.Errorf("cannot compare %v", changes)
	case "crashing diff":
		panic(fmt.Sprint(changes))
	}
	return plan, nil
}
