package baseline

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// Collect removes each branch's records up to its newest snapshot that all its forks can use.
func (e *engine) Collect(ctx context.Context) error {
	cursor, err := e.branches.Find(ctx, bson.M{})
	if err != nil {
		return err
	}
	var all []branch
	if err := cursor.All(ctx, &all); err != nil {
		return err
	}
	firstFork := map[string]int64{}
	for _, b := range all {
		if earliest, found := firstFork[b.Parent]; !found || b.Base < earliest {
			firstFork[b.Parent] = b.Base
		}
	}
	for _, listed := range all {
		b, head, err := e.load(ctx, listed.ID)
		if err != nil {
			return err
		}
		limit, forked := firstFork[b.ID]
		if !forked {
			limit = head.lsn
		}
		for _, collection := range b.Collections {
			if err := e.trim(ctx, b.ID, collection, limit, head.lsn); err != nil {
				return err
			}
		}
	}
	return nil
}

// trim spares the last record, which holds the head and the place where capture resumes.
func (e *engine) trim(ctx context.Context, branch, collection string, limit, head int64) error {
	s, found, err := newest[snapshot](ctx, e.snapshots, upTo(branch, collection, limit))
	if !found {
		return err
	}
	if _, err := e.branches.UpdateByID(ctx, branch, bson.M{"$max": bson.M{"collected_lsn": s.LSN}}); err != nil {
		return err
	}
	_, err = e.log.DeleteMany(ctx, upTo(branch, collection, min(s.LSN, head-1)))
	return err
}
