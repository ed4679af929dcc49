package workflow

import (
	"context"
	"fmt"
	"iter"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/workload"
)

// head is the LSN that means a branch's head.
const head = 0

// content is what a collection holds, in brief.
type content struct {
	count  int
	digest protocol.Digest
}

func (c content) String() string {
	return fmt.Sprintf("%d documents with digest %s", c.count, c.digest)
}

func (t *trial) contentOf(documents iter.Seq[bson.Raw]) (c content) {
	c.count, c.digest = t.engine.ExpectAll(documents)
	return c
}

// documents yields the dataset's documents from first to end-1, each with a quantity.
func documents(first, end int, qty int32) iter.Seq[bson.Raw] {
	return func(yield func(bson.Raw) bool) {
		for i := first; i < end && yield(workload.Raw(i, qty)); i++ { //nolint:revive // the condition does the work
		}
	}
}

// changed returns what the parent holds once documents first to end-1 have a quantity.
func (t *trial) changed(first, end int, qty int32) content {
	c := t.whole
	c.digest.Remove(t.contentOf(documents(first, end, 0)).digest)
	for document := range documents(first, end, qty) {
		t.engine.Expect(&c.digest, document)
	}
	return c
}

// checkBranch reads a whole branch through the engine.
func (t *trial) checkBranch(ctx context.Context, what, branch string, want content) (err error) {
	var found content
	if found.count, found.digest, err = t.engine.Content(ctx, branch, workload.Collection, head); err == nil && found != want {
		return suite.Wrong("content of "+what, want, found)
	}
	return err
}

// checkDocument reads one document of a branch through the engine.
func (t *trial) checkDocument(ctx context.Context, what, branch string, want bson.Raw) error {
	var digest protocol.Digest
	t.engine.Expect(&digest, want)
	found, _, err := t.engine.PointRead(ctx, branch, workload.Collection, want.Lookup("_id"))
	if err == nil && found != digest {
		return suite.Wrong(what, "the digest "+digest.String(), found)
	}
	return err
}

// checkCopy reads a whole sandbox straight from MongoDB.
func (t *trial) checkCopy(ctx context.Context, branch string, want content) error {
	cursor, err := sandboxItems(t.run.Mongo.Client, branch).Find(ctx, bson.M{})
	if err != nil {
		return err
	}
	defer cursor.Close(ctx)
	var found content
	for ; cursor.Next(ctx); found.count++ {
		t.engine.Expect(&found.digest, cursor.Current)
	}
	if cursor.Err() == nil && found != want {
		return suite.Wrong("content of a sandbox", want, found)
	}
	return cursor.Err()
}
