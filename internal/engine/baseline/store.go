package baseline

import (
	"context"
	"errors"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
)

// A batch inserts values in order, batchSize at a time.
type batch[Value any] struct {
	into    *mongo.Collection
	pending []Value
}

func (b *batch[Value]) add(ctx context.Context, value Value) error {
	if b.pending = append(b.pending, value); len(b.pending) < batchSize {
		return nil
	}
	return b.flush(ctx)
}

func (b *batch[Value]) flush(ctx context.Context) error {
	if len(b.pending) == 0 {
		return nil
	}
	_, err := b.into.InsertMany(ctx, b.pending)
	b.pending = b.pending[:0]
	return err
}

// each visits the documents that match, in order. visit may keep them.
func each(ctx context.Context, from *mongo.Collection, filter bson.M, order bson.D, visit func(bson.Raw) error) error {
	cursor, err := from.Find(ctx, filter, options.Find().SetSort(order))
	if err != nil {
		return err
	}
	defer cursor.Close(ctx)
	for cursor.Next(ctx) {
		if err := visit(slices.Clone(cursor.Current)); err != nil {
			return err
		}
	}
	return cursor.Err()
}

// newest finds the match with the highest LSN.
func newest[Value any](ctx context.Context, from *mongo.Collection, filter bson.M) (value Value, found bool, err error) {
	err = from.FindOne(ctx, filter, options.FindOne().SetSort(bson.M{"lsn": -1})).Decode(&value)
	if errors.Is(err, mongo.ErrNoDocuments) {
		return value, false, nil
	}
	return value, err == nil, err
}

// upTo matches a collection's records or snapshots in a branch, up to an LSN.
func upTo(branch, collection string, lsn int64) bson.M {
	return bson.M{"branch_id": branch, "collection": collection, "lsn": bson.M{"$lte": lsn}}
}

// idText is a document's _id as the log files it: in extended JSON, or bare if it
// is a string that cannot be taken for that.
func idText(id bson.RawValue) string {
	text, ok := id.StringValueOK()
	if !ok || strings.IndexAny(text, `{"`) == 0 || text == "true" || text == "false" || text == "null" {
		return id.String()
	}
	return text
}
