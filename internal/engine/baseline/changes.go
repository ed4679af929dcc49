package baseline

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
)

// errUncapturable marks a change that the log cannot hold. Capture ends before it.
var errUncapturable = errors.New("the baseline cannot capture this")

// A logger turns one sandbox's change events into log records.
type logger struct {
	*engine
	sandboxed branch
	at        position // of the last record that was added
	records   batch[record]
}

func (l *logger) add(ctx context.Context, event bson.Raw) error {
	operation := event.Lookup("operationType").StringValue()
	collection, _ := event.Lookup("ns", "coll").StringValueOK()
	token := event.Lookup("_id").Document()
	switch operation {
	case "insert", "update", "replace", "delete":
	case "drop":
		return l.dropped(ctx, collection, token)
	default:
		return fmt.Errorf("%w: a %s of %q", errUncapturable, operation, collection)
	}
	if err := l.list(ctx, &l.sandboxed, collection); err != nil {
		return err
	}
	id := event.Lookup("documentKey", "_id")
	document, hasImage := event.Lookup("fullDocument").DocumentOK()
	if operation == "update" && !hasImage {
		var err error
		if document, err = l.lookUp(ctx, collection, id, event.Lookup("clusterTime")); err != nil {
			return err
		}
	}
	return l.append(ctx, collection, idText(id), document, token)
}

func (l *logger) append(ctx context.Context, collection, id string, document, token bson.Raw) error {
	l.at = position{l.at.lsn + 1, token}
	return l.records.add(ctx, record{l.sandboxed.ID, l.at.lsn, collection, id, document, token})
}

// lookUp stands in for the post-image that a collection made in the sandbox lacks,
// and turns them on. It reads the document as it was at the time of the update,
// which mongod can do for five minutes by default.
func (l *logger) lookUp(ctx context.Context, collection string, id, at bson.RawValue) (bson.Raw, error) {
	db := l.sandbox(l.sandboxed.ID)
	reply, err := db.RunCommand(ctx, bson.D{
		{Key: "find", Value: collection},
		{Key: "filter", Value: bson.M{"_id": bson.M{"$eq": id}}},
		{Key: "readConcern", Value: bson.M{"level": "snapshot", "atClusterTime": at}},
	}).Raw()
	if failure, ok := errors.AsType[mongo.CommandError](err); ok && strings.HasPrefix(failure.Name, "Snapshot") {
		return nil, fmt.Errorf("%w: an update in %q, which had no post-images: %w", errUncapturable, collection, err)
	} else if err != nil {
		return nil, err
	}
	document, _ := reply.Lookup("cursor", "firstBatch", "0").DocumentOK() // none, if its transaction also deleted it
	images := bson.D{{Key: "collMod", Value: collection}, {Key: "changeStreamPreAndPostImages", Value: postImages}}
	return document, db.RunCommand(ctx, images).Err()
}

// dropped logs a deletion of each document. Only the last carries the drop's token,
// so that capture meets the drop again if it is interrupted before then.
func (l *logger) dropped(ctx context.Context, collection string, token bson.Raw) error {
	if err := l.records.flush(ctx); err != nil {
		return err
	}
	documents, err := l.replay(ctx, l.sandboxed, collection, l.at.lsn)
	if err != nil {
		return err
	}
	for i, id := range slices.Sorted(maps.Keys(documents)) {
		resumeAt := l.at.token
		if i == len(documents)-1 {
			resumeAt = token
		}
		if err := l.append(ctx, collection, id, nil, resumeAt); err != nil {
			return err
		}
	}
	return nil
}

// list adds a collection to a branch's list, which must come before its first record.
func (e *engine) list(ctx context.Context, b *branch, collection string) error {
	if slices.Contains(b.Collections, collection) {
		return nil
	}
	b.Collections = append(b.Collections, collection)
	_, err := e.branches.UpdateByID(ctx, b.ID, bson.M{"$set": bson.M{"collections": b.Collections}})
	return err
}
