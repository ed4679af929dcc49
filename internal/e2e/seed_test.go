package e2e

import (
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/fixture"
	"github.com/argonbench/argonbench/internal/testkit"
)

func TestSeedingIsWholeOrFails(t *testing.T) {
	t.Parallel()
	const documents = 10_002 // two batches, a part of one, and the last document
	db := testkit.Deployment(t).Client.Database("source")
	must(t, fixture.Seed(t.Context(), db, documents))
	if n, err := db.Collection(fixture.Collection).CountDocuments(t.Context(), bson.M{}); n != documents {
		t.Errorf("a majority has %d documents (%v)", n, err)
	}
	if err := fixture.Seed(t.Context(), db, documents); err == nil {
		t.Error("refused writes went unnoticed")
	}
}
