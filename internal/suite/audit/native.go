package audit

import (
	"context"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/readconcern"
	"go.mongodb.org/mongo-driver/v2/mongo/writeconcern"

	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/workload/model"
)

// floodBatch is how many of a flood's large documents travel together. The driver holds several copies of a batch.
const floodBatch = 200

// database reads with local concern, and so sees all that an engine has written.
func (p *player) database(name string) *mongo.Database {
	return p.run.Mongo.Client.Database(name, options.Database().SetReadConcern(readconcern.Local()))
}

func (p *player) sandboxOf(b *branch) *mongo.Database {
	return p.database(protocol.SandboxDatabase(p.id(b)))
}

func (p *player) seed(ctx context.Context, collection string) error {
	var documents []bson.Raw
	for _, version := range p.versions {
		if version.key.Collection == collection {
			documents = append(documents, version.after)
		}
	}
	_, err := p.database(p.source.Name).Collection(collection).InsertMany(ctx, documents)
	return ours(err)
}

// write takes a step in a sandbox's database, as an application would.
func (p *player) write(ctx context.Context, s step, e effect) (err error) {
	db := p.sandboxOf(e.branch)
	settings := options.Collection()
	if e.hurried {
		settings.SetWriteConcern(writeconcern.W1())
	}
	collection := db.Collection(s.collection, settings)
	switch s.verb {
	case "hurry":
		return nil
	case "begin":
		session, err := db.Client().StartSession()
		if err != nil {
			return err
		}
		p.sessions[e.name] = session
		return session.StartTransaction()
	case "commit":
		session := p.sessions[e.name]
		delete(p.sessions, e.name)
		defer session.EndSession(ctx)
		return session.CommitTransaction(ctx)
	case "drop":
		return collection.Drop(ctx)
	case "rename":
		command := bson.D{{Key: "renameCollection", Value: db.Name() + "." + s.collection}, {Key: "to", Value: db.Name() + "." + s.word}}
		return db.Client().Database("admin").RunCommand(ctx, command).Err()
	case "index":
		_, err = collection.Indexes().CreateOne(ctx, mongo.IndexModel{Keys: bson.D{{Key: s.word, Value: 1}}})
		return err
	}
	if e.inTransaction {
		ctx = mongo.NewSessionContext(ctx, p.sessions[e.name])
	}
	var writes []mongo.WriteModel
	for _, write := range e.writes {
		writes = append(writes, write.Native())
	}
	together := len(writes)
	if s.verb == "flood" {
		together = floodBatch
	}
	for batch := range slices.Chunk(writes, max(1, together)) {
		if _, err := collection.BulkWrite(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

// contents reads the collections that the model knows from a database. An engine
// may keep others there, as Argon does for its barriers.
func (p *player) contents(ctx context.Context, db *mongo.Database) (model.State, error) {
	state := model.State{}
	for _, collection := range p.collections {
		cursor, err := db.Collection(collection).Find(ctx, bson.M{}, options.Find().SetBatchSize(floodBatch))
		if err != nil {
			return nil, ours(err)
		}
		for cursor.Next(ctx) {
			state.Put(collection, slices.Clone(cursor.Current))
		}
		if err := cursor.Err(); err != nil {
			return nil, ours(err)
		}
	}
	return state, nil
}

// A bulk is an amount of stored data.
type bulk struct{ Documents, Bytes int64 }

// sideStorage measures all that the engine keeps beside its log and its list of branches.
func (p *player) sideStorage(ctx context.Context) (total bulk, err error) {
	db := p.database(p.options.Metadata)
	others := bson.M{"name": bson.M{"$nin": bson.A{protocol.LogCollection, protocol.BranchCollection}}}
	names, err := db.ListCollectionNames(ctx, others)
	if err != nil {
		return total, ours(err)
	}
	sum := bson.M{"_id": nil, "documents": bson.M{"$sum": 1}, "bytes": bson.M{"$sum": bson.M{"$bsonSize": "$$ROOT"}}}
	for _, name := range names {
		var sums []bulk
		cursor, err := db.Collection(name).Aggregate(ctx, bson.A{bson.M{"$group": sum}})
		if err == nil {
			err = cursor.All(ctx, &sums)
		}
		if err != nil {
			return total, ours(err)
		}
		for _, part := range sums {
			total = bulk{total.Documents + part.Documents, total.Bytes + part.Bytes}
		}
	}
	return total, nil
}
