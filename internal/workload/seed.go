package workload

import (
	"context"
	"sync/atomic"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"
	"golang.org/x/sync/errgroup"
)

const (
	seedWriters = 2
	seedBatch   = 5000
)

// Seed fills a new database with the first n documents, and returns once all
// are majority-committed. The writers' batches interleave, so the documents'
// natural order is not that of their ids.
func Seed(ctx context.Context, db *mongo.Database, n int) error {
	group, groupCtx := errgroup.WithContext(ctx)
	var claimed atomic.Int64
	for range seedWriters {
		group.Go(func() error {
			for {
				first := int(claimed.Add(seedBatch)) - seedBatch
				if first >= n-1 {
					return nil
				}
				if err := insert(groupCtx, db, first, min(first+seedBatch, n-1), bson.M{"w": 1}); err != nil {
					return err
				}
			}
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	// The oplog is one sequence, so a majority for the last write is one for all.
	return insert(ctx, db, n-1, n, bson.M{"w": "majority"})
}

// insert sends the command itself. InsertMany would make it a retryable write,
// for which the server tracks every document.
func insert(ctx context.Context, db *mongo.Database, first, end int, concern bson.M) error {
	documents := bsoncore.NewArrayBuilder()
	for i := first; i < end; i++ {
		documents.AppendDocument(Raw(i, 0))
	}
	return db.RunCommand(ctx, bson.D{
		{Key: "insert", Value: Collection},
		{Key: "documents", Value: bson.RawValue{Type: bson.TypeArray, Value: documents.Build()}},
		{Key: "writeConcern", Value: concern},
	}).Err()
}
