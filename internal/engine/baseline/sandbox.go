package baseline

import (
	"context"
	"errors"
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/argonbench/argonbench/internal/engine/protocol"
)

// With post-images, each change carries the document as that change left it.
var postImages = bson.M{"enabled": true}

func (e *engine) sandbox(branch string) *mongo.Database {
	return e.client.Database(protocol.SandboxDatabase(branch))
}

func (e *engine) Checkout(ctx context.Context, parent, name string) (string, error) {
	b, err := e.fork(ctx, branch{Name: name, Parent: parent, Sandbox: true})
	if err != nil {
		return "", err
	}
	for _, collection := range b.Collections {
		if err := e.copyOut(ctx, b, collection); err != nil {
			return "", err
		}
	}
	return b.ID, nil
}

func (e *engine) copyOut(ctx context.Context, b branch, collection string) error {
	documents, err := e.replay(ctx, b, collection, b.Base)
	if err != nil {
		return err
	}
	images := options.CreateCollection().SetChangeStreamPreAndPostImages(postImages)
	if err := e.sandbox(b.ID).CreateCollection(ctx, collection, images); err != nil {
		return err
	}
	copies := batch[bson.Raw]{into: e.sandbox(b.ID).Collection(collection)}
	for _, id := range slices.Sorted(maps.Keys(documents)) {
		if err := copies.add(ctx, documents[id]); err != nil {
			return err
		}
	}
	if err := copies.flush(ctx); err != nil {
		return err
	}
	return createIndexes(ctx, e.sandbox(b.ID), collection, b.Indexes)
}

// Discard removes the branch's own entry last, so that an interrupted discard can still be found.
func (e *engine) Discard(ctx context.Context, branch string) error {
	b, err := e.branch(ctx, branch)
	if err != nil {
		return err
	}
	if forks, err := e.branches.CountDocuments(ctx, bson.M{"parent_id": branch}); err != nil {
		return err
	} else if forks > 0 {
		return errors.New("the branch has forks, which read its records: discard those first")
	}
	for _, collection := range b.Collections { // dropDatabase alone would wait for a flush of the journal
		if err := e.sandbox(branch).Collection(collection).Drop(ctx); err != nil {
			return err
		}
	}
	if err := e.sandbox(branch).Drop(ctx); err != nil {
		return err
	}
	for _, owned := range []*mongo.Collection{e.log, e.snapshots, e.chunks} {
		if _, err := owned.DeleteMany(ctx, bson.M{"branch_id": branch}); err != nil {
			return err
		}
	}
	_, err = e.branches.DeleteOne(ctx, bson.M{"_id": branch})
	return err
}
