package suite

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/argonbench/argonbench/pipeline"
)

// The kinds of database in the ledger.
const (
	// SourceKind is a seeded database, which cells share.
	SourceKind = "source-database"
	// MetadataKind is one engine process's database, and stands for its sandboxes too.
	MetadataKind = "metadata-database"
)

// Source returns the source database of that many documents.
func (r *Run) Source(documents int) pipeline.Fixture {
	return pipeline.Fixture{Kind: SourceKind, Name: fmt.Sprintf("argonbench_src_%s_%d", r.ID(), documents), Place: r.Mongo.ID}
}

// SeedSource makes the source of that many documents, unless it is already whole.
func (r *Run) SeedSource(ctx context.Context, documents int) error {
	source := r.Source(documents)
	if err := r.Enter(source); err != nil {
		return err
	}
	data, err := r.Data.Dataset(ctx, documents)
	if err != nil {
		return err
	}
	db := r.Mongo.Client.Database(source.Name)
	if whole, err := data.Seeded(ctx, db); err != nil || whole {
		return err
	}
	if err := r.Mongo.Drop(ctx, source.Name); err != nil {
		return err
	}
	return data.Seed(ctx, db)
}

// NewMetadata names a new metadata database, and enters it in the ledger.
func (r *Run) NewMetadata() (pipeline.Fixture, error) {
	name := fmt.Sprintf("argonbench_meta_%s_%s", r.ID(), strings.ToLower(rand.Text()[:8]))
	metadata := pipeline.Fixture{Kind: MetadataKind, Name: name, Place: r.Mongo.ID}
	return metadata, r.Enter(metadata)
}

// DropMetadata drops every metadata database in the ledger, such as an interrupted cell leaves.
func (r *Run) DropMetadata(ctx context.Context) error {
	for _, database := range r.Databases() {
		if database.Kind == MetadataKind {
			if err := r.Drop(ctx, database); err != nil {
				return err
			}
		}
	}
	return nil
}

// Drop drops a database with its sandboxes, and strikes it from the ledger.
// A cell that fails need not call it: the run then drops all that is listed.
func (r *Run) Drop(ctx context.Context, database pipeline.Fixture) error {
	if err := r.Mongo.Drop(ctx, database.Name); err != nil {
		return err
	}
	return r.Strike(database)
}
