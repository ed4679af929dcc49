package engine

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
)

// An Entry is a log record's place: which document it is of, and at which LSN.
type Entry struct {
	Key
	LSN int64
}

// Entries lists the records of documents by their branch, each list in order of
// LSN. It reads one branch's, or for "" the whole log, so it is for small projects.
func (l Log) Entries(ctx context.Context, branch string) (map[string][]Entry, error) {
	filter := bson.M{"collection": bson.M{"$gt": ""}} // a control record has none
	if branch != "" {
		filter["branch_id"] = branch
	}
	fields := bson.M{"_id": 0, "branch_id": 1, "collection": 1, "document_id": 1, "lsn": 1}
	cursor, err := l.records.Find(ctx, filter, options.Find().SetProjection(fields).SetSort(bson.M{"lsn": 1}).SetBatchSize(10_000))
	if err != nil {
		return nil, err
	}
	defer cursor.Close(ctx)
	entries := map[string][]Entry{}
	for cursor.Next(ctx) {
		text := func(field string) string {
			value, _ := cursor.Current.Lookup(field).StringValueOK()
			return value
		}
		lsn, _ := cursor.Current.Lookup("lsn").AsInt64OK()
		owner := text("branch_id")
		entries[owner] = append(entries[owner], Entry{Key{text("collection"), respell(text("document_id"))}, lsn})
	}
	return entries, cursor.Err()
}
