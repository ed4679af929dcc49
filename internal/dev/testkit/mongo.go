package testkit

import (
	"io"
	"slices"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/sys/install"
)

// Mongod returns the path of a real mongod, installing one if need be.
func Mongod(t *testing.T) string {
	t.Helper()
	path, err := install.Mongod.Find(t.Context(), t.Logf)
	Must(t, err)
	return path
}

// Deployment starts a replica set of one member that lasts as long as the test.
func Deployment(t *testing.T, mongodArgs ...string) *mongodb.Deployment {
	t.Helper()
	d, err := mongodb.Private{Binary: Mongod(t), Dir: t.TempDir(), Members: 1, Log: io.Discard, Args: mongodArgs}.Start(t.Context())
	Must(t, err)
	t.Cleanup(func() { Must(t, d.Close()) })
	return d
}

// Databases lists a deployment's databases in order.
func Databases(t *testing.T, d *mongodb.Deployment) []string {
	t.Helper()
	names, err := d.Client.ListDatabaseNames(t.Context(), bson.M{})
	Must(t, err)
	slices.Sort(names)
	return names
}
