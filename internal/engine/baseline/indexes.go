package baseline

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
)

// An index is one that a checkout builds. Indexes have no history: a fork takes
// those that its parent has at that moment.
type index struct {
	Collection string   `bson:"collection"`
	Spec       bson.Raw `bson:"spec"` // as listIndexes gives it
}

func listIndexes(ctx context.Context, db *mongo.Database, collections []string) (indexes []index, err error) {
	for _, collection := range collections {
		cursor, err := db.Collection(collection).Indexes().List(ctx)
		if err != nil {
			return nil, err
		}
		var specs []bson.Raw
		if err := cursor.All(ctx, &specs); err != nil {
			return nil, err
		}
		for _, spec := range specs {
			if spec.Lookup("name").StringValue() != "_id_" {
				indexes = append(indexes, index{collection, spec})
			}
		}
	}
	return indexes, nil
}

func createIndexes(ctx context.Context, db *mongo.Database, collection string, indexes []index) error {
	var specs []bson.Raw
	for _, index := range indexes {
		if index.Collection == collection {
			specs = append(specs, index.Spec)
		}
	}
	if len(specs) == 0 {
		return nil
	}
	return db.RunCommand(ctx, bson.D{{Key: "createIndexes", Value: collection}, {Key: "indexes", Value: specs}}).Err()
}
