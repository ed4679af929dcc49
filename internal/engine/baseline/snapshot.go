package baseline

import (
	"context"
	"fmt"

	"go.mongodb.org/mongo-driver/v2/bson"
)

const chunkBytes = 4 << 20

// A snapshot is one collection at one LSN. It is written after its chunks, so
// one that can be found is whole.
type snapshot struct {
	Branch     string          `bson:"branch_id"`
	Collection string          `bson:"collection"`
	LSN        int64           `bson:"lsn"`
	Chunks     []bson.ObjectID `bson:"chunks"`
}

type chunk struct {
	ID        bson.ObjectID `bson:"_id"`
	Branch    string        `bson:"branch_id"`
	Documents []bson.Raw    `bson:"documents"`
}

func (e *engine) snapshot(ctx context.Context, b branch, lsn int64) error {
	for _, collection := range b.Collections {
		documents, err := e.replay(ctx, b, collection, lsn)
		if err != nil {
			return err
		}
		s := snapshot{Branch: b.ID, Collection: collection, LSN: lsn}
		for _, part := range split(documents) {
			c := chunk{ID: bson.NewObjectID(), Branch: b.ID, Documents: part}
			if _, err := e.chunks.InsertOne(ctx, c); err != nil {
				return err
			}
			s.Chunks = append(s.Chunks, c.ID)
		}
		if _, err := e.snapshots.InsertOne(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// split groups documents into parts that each fit in one MongoDB document.
func split(documents state) [][]bson.Raw {
	var parts [][]bson.Raw
	room := 0
	for _, document := range documents {
		if len(document) > room {
			parts, room = append(parts, nil), chunkBytes
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], document)
		room -= len(document)
	}
	return parts
}

// restore loads the branch's newest snapshot up to lsn, and says which LSN it
// is of. The state is nil if there is none.
func (e *engine) restore(ctx context.Context, b branch, collection string, lsn int64) (state, int64, error) {
	s, found, err := newest[snapshot](ctx, e.snapshots, upTo(b.ID, collection, lsn))
	if !found {
		return nil, 0, err
	}
	documents := state{}
	for _, id := range s.Chunks {
		var c chunk
		if err := e.chunks.FindOne(ctx, bson.M{"_id": id}).Decode(&c); err != nil {
			return nil, 0, fmt.Errorf("snapshot chunk %s: %w", id.Hex(), err)
		}
		for _, document := range c.Documents {
			documents[idText(document.Lookup("_id"))] = document
		}
	}
	return documents, s.LSN, nil
}
