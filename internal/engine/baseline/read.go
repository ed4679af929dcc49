package baseline

import (
	"context"
	"fmt"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// state is a collection, by document id.
type state map[string]bson.Raw

// replay rebuilds a collection at an LSN: from the branch's newest snapshot,
// else from its parent at the fork, and then through the branch's own records.
func (e *engine) replay(ctx context.Context, b branch, collection string, lsn int64) (state, error) {
	if lsn < b.Collected {
		return nil, fmt.Errorf("the history before LSN %d has been collected", b.Collected)
	}
	documents, from, err := e.restore(ctx, b, collection, lsn)
	if err != nil {
		return nil, err
	}
	if documents == nil {
		if documents, err = e.inherit(ctx, b, collection, lsn); err != nil {
			return nil, err
		}
	}
	filter := bson.M{"branch_id": b.ID, "collection": collection, "lsn": bson.M{"$gt": from, "$lte": lsn}}
	return documents, each(ctx, e.log, filter, ascending("lsn"), func(change bson.Raw) error {
		id := change.Lookup("document_id").StringValue()
		if document, ok := change.Lookup("document").DocumentOK(); ok {
			documents[id] = document
		} else {
			delete(documents, id)
		}
		return nil
	})
}

func (e *engine) inherit(ctx context.Context, b branch, collection string, lsn int64) (state, error) {
	if b.Parent == "" {
		return state{}, nil
	}
	parent, err := e.branch(ctx, b.Parent)
	if err != nil {
		return nil, err
	}
	return e.replay(ctx, parent, collection, min(lsn, b.Base))
}

// materialize decodes every document, as Argon's reads do.
func (e *engine) materialize(ctx context.Context, b branch, collection string, lsn int64) (map[string]bson.M, error) {
	documents, err := e.replay(ctx, b, collection, lsn)
	if err != nil {
		return nil, err
	}
	decoded := make(map[string]bson.M, len(documents))
	for id, raw := range documents {
		if decoded[id], err = decode(raw); err != nil {
			return nil, fmt.Errorf("document %s: %w", id, err)
		}
	}
	return decoded, nil
}

// document finds a document's last record, on the branch or up its ancestry.
func (e *engine) document(ctx context.Context, b branch, collection, id string, lsn int64) (bson.M, error) {
	filter := upTo(b.ID, collection, lsn)
	filter["document_id"] = id
	last, found, err := newest[record](ctx, e.log, filter)
	switch {
	case found && last.Document != nil:
		return decode(last.Document)
	case found || err != nil:
		return nil, err
	case b.Collected > 0: // only a snapshot may have it now
		documents, err := e.replay(ctx, b, collection, lsn)
		if documents[id] == nil || err != nil {
			return nil, err
		}
		return decode(documents[id])
	case b.Parent == "":
		return nil, nil
	}
	parent, err := e.branch(ctx, b.Parent)
	if err != nil {
		return nil, err
	}
	return e.document(ctx, parent, collection, id, min(lsn, b.Base))
}

func decode(raw bson.Raw) (document bson.M, err error) {
	err = bson.Unmarshal(raw, &document)
	return document, err
}
