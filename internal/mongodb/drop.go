package mongodb

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/readconcern"

	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/sys/poll"
)

// Drop drops a database of ours, after the sandboxes of any branches that it
// lists: sandboxes are named as real users' databases are, so that list is the
// only safe way to find them. Whatever writes to them must have been stopped.
func (d *Deployment) Drop(ctx context.Context, name string) error {
	if err := d.awaitClients(ctx, name); err != nil {
		return err
	}
	if err := d.awaitWrites(ctx, name); err != nil {
		return err
	}
	sandboxes, err := d.sandboxes(ctx, name)
	if err != nil {
		return fmt.Errorf("list the sandboxes of %s: %w", name, err)
	}
	for _, database := range append(sandboxes, name) {
		if err := d.awaitWrites(ctx, database); err != nil {
			return err
		}
		if err := drop(ctx, d.Client.Database(database)); err != nil {
			return fmt.Errorf("drop %s: %w", database, err)
		}
	}
	return nil
}

// drop takes the collections first. Left to do that itself, dropDatabase waits
// up to 100 ms for a flush of the journal.
func drop(ctx context.Context, db *mongo.Database) error {
	names, err := db.ListCollectionNames(ctx, bson.M{})
	for _, name := range names {
		err = cmp.Or(err, db.Collection(name).Drop(ctx))
	}
	if err != nil {
		return err
	}
	return db.Drop(ctx)
}

// sandboxes lists the checked-out databases of the branches in metadata.
func (d *Deployment) sandboxes(ctx context.Context, metadata string) ([]string, error) {
	ours, err := d.possibleSandboxes(ctx, metadata)
	if err != nil || len(ours) == 0 {
		return nil, err
	}
	// A checkout's first write may still be under way, with its database not yet listed.
	busy, err := d.beingWritten(ctx, "^"+protocol.SandboxDatabase(""))
	if err != nil {
		return nil, err
	}
	existing, err := d.Client.ListDatabaseNames(ctx, bson.M{})
	return slices.DeleteFunc(append(existing, busy...), func(name string) bool { return !ours[name] }), err
}

// possibleSandboxes returns the name that each branch's sandbox would have. It reads
// through a cursor, because a distinct's one reply cannot pass 16 MB.
func (d *Deployment) possibleSandboxes(ctx context.Context, metadata string) (map[string]bool, error) {
	// Local concern: a branch made just before a kill may not be majority-committed yet.
	local := options.Collection().SetReadConcern(readconcern.Local())
	branches := d.Client.Database(metadata).Collection(protocol.BranchCollection, local)
	cursor, err := branches.Find(ctx, bson.M{}, options.Find().SetProjection(bson.M{"_id": 1}))
	if err != nil {
		return nil, err
	}
	defer cursor.Close(ctx)
	names := map[string]bool{}
	for cursor.Next(ctx) {
		if id, ok := cursor.Current.Lookup("_id").StringValueOK(); ok {
			names[protocol.SandboxDatabase(id)] = true
		}
	}
	return names, cursor.Err()
}

// awaitClients waits for mongod to close the connections of that appName. Until then it may still
// read a dead engine's last command. Those of a crashed machine linger, so it waits only for a while.
// A connection has one command at a time, so one that is waiting on a cursor can bring no write.
func (d *Deployment) awaitClients(ctx context.Context, appName string) error {
	deadline := time.Now().Add(5 * time.Second)
	mayWrite := bson.M{"appName": appName, "op": bson.M{"$ne": "getmore"}}
	return poll.Slowing(ctx, time.Millisecond, 50*time.Millisecond, func() (bool, error) {
		open, err := d.currentOperations(ctx, bson.M{"idleConnections": true, "idleSessions": false}, mayWrite)
		return len(open) == 0 || time.Now().After(deadline), err
	})
}

// awaitWrites waits out writes whose client has died: MongoDB finishes them
// regardless, and they would bring a dropped database back.
func (d *Deployment) awaitWrites(ctx context.Context, database string) error {
	return poll.Until(ctx, 10*time.Millisecond, func() (bool, error) {
		busy, err := d.beingWritten(ctx, "^"+regexp.QuoteMeta(database+"."))
		return len(busy) == 0, err
	})
}

func (d *Deployment) beingWritten(ctx context.Context, namespacePattern string) (databases []string, err error) {
	writes := bson.M{"ns": bson.Regex{Pattern: namespacePattern}, "op": bson.M{"$nin": bson.A{"getmore", "query"}}}
	operations, err := d.currentOperations(ctx, bson.M{"idleSessions": false}, writes)
	for _, operation := range operations {
		database, _, _ := strings.Cut(operation.NS, ".")
		databases = append(databases, database)
	}
	return databases, err
}
