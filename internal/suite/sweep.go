package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/pipeline"
)

const sweepDeadline = 5 * time.Minute

// MongoDir returns the data directory of the run's private deployment.
func (r *Run) MongoDir() string { return r.Work("mongo") }

// Databases lists the ledger's databases.
func (r *Run) Databases() []pipeline.Fixture {
	return slices.DeleteFunc(r.Fixtures(), func(f pipeline.Fixture) bool { return f.Kind != SourceKind && f.Kind != MetadataKind })
}

// Sweep removes all that the ledger lists, even if ctx has ended. Databases on
// an existing deployment need Mongo to be connected.
func (r *Run) Sweep(ctx context.Context, s Suite) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), sweepDeadline)
	defer cancel()
	err := r.sweepDatabases(ctx)
	if s.Clean != nil && len(r.Fixtures()) > len(r.Databases()) {
		err = errors.Join(err, s.Clean(ctx))
	}
	return err
}

func (r *Run) sweepDatabases(ctx context.Context) error {
	// The private deployment goes whole, which works even if it has died or filled the disk.
	if r.Mongo != nil && r.Mongo.Private() {
		if err := r.Mongo.Close(); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(r.MongoDir()); err != nil {
		return err
	}
	var first error // one failure, such as a full disk under the ledger, must not spare the rest
	for _, database := range slices.Backward(r.Databases()) {
		first = cmp.Or(first, r.sweepDatabase(ctx, database))
	}
	return first
}

func (r *Run) sweepDatabase(ctx context.Context, database pipeline.Fixture) error {
	switch {
	case database.Place == mongodb.PrivateID:
		return r.Strike(database)
	case r.Mongo != nil && r.Mongo.ID == database.Place:
		return r.Drop(ctx, database)
	}
	return fmt.Errorf("%s is on the replica set with id %s: set %s to that deployment", database.Name, database.Place, mongodb.URIVariable)
}
