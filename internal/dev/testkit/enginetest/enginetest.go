// Package enginetest lets a suite's own tests run an engine with a planted fault.
// The test binary itself serves as the adapter, so nothing is frozen or built.
package enginetest

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"testing"

	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/engine/baseline"
	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/progress"
	"github.com/argonbench/argonbench/internal/sys/secret"
	"github.com/argonbench/argonbench/pipeline"
)

// NoOperations is the fault of an engine that has none of the optional operations.
const NoOperations = "no operations"

// Whole is an engine with every operation.
type Whole interface {
	protocol.Engine
	protocol.Differ
	protocol.Merger
	protocol.Undoer
	protocol.Resetter
	protocol.Collector
}

// Main is a package's TestMain. If the binary was started as an adapter, it serves what
// plant makes of the baseline, its metadata database and the name of a fault.
func Main(m *testing.M, plant func(right Whole, metadata *mongo.Database, fault string) protocol.Engine) {
	side := bundle.Side(filepath.Base(os.Args[0]))
	if side != bundle.Subject && side != bundle.Base {
		os.Exit(m.Run())
	}
	protocol.Main(func(ctx context.Context, uri, metadata string) (protocol.Engine, error) {
		fault, err := os.ReadFile(os.Args[0] + ".fault")
		if err != nil {
			return nil, err
		}
		engine, err := baseline.Open(ctx, uri, metadata)
		if err != nil || string(fault) == NoOperations {
			return struct{ protocol.Engine }{engine}, err
		}
		client, err := mongo.Connect(options.Client().ApplyURI(uri))
		if err != nil {
			return nil, err
		}
		return plant(engine.(Whole), client.Database(metadata), string(fault)), nil
	})
}

// Deployment is testkit's, and skips a short test.
func Deployment(t *testing.T) *mongodb.Deployment {
	t.Helper()
	if testing.Short() {
		t.Skip("it needs mongod")
	}
	return testkit.Deployment(t)
}

// Run returns a run whose engine is the baseline with a fault, or with none for "".
func Run(t *testing.T, mongo *mongodb.Deployment, fault string) *suite.Run {
	t.Helper()
	directory, err := pipeline.Create(filepath.Join(t.TempDir(), "run"), []byte("{}"))
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, directory.Close()) })
	run := &suite.Run{Run: directory, Mongo: mongo, Progress: progress.New(io.Discard), Scrubber: new(secret.Scrubber)}
	Plant(t, run, bundle.Subject, fault)
	return run
}

// Plant gives one side of a run an engine with a fault.
func Plant(t *testing.T, run *suite.Run, side bundle.Side, fault string) {
	t.Helper()
	self, err := os.Executable()
	testkit.Must(t, err)
	testkit.Write(t, "", run.Adapter(side)+".fault", fault)
	testkit.Must(t, os.Symlink(self, run.Adapter(side)))
	run.Provenance.Set(side, new(bundle.Engine), new(bundle.Build))
}
