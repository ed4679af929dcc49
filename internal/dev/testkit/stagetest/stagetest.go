// Package stagetest gives a stage's test a run of its own.
package stagetest

import (
	"io"
	"path/filepath"
	"testing"

	_ "github.com/argonbench/argonbench" // the suite's source, for freezing
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/progress"
	"github.com/argonbench/argonbench/internal/sys/secret"
	"github.com/argonbench/argonbench/pipeline"
)

// Run returns a new run that lasts as long as the test. It never sees the developer's MONGODB_URI.
func Run(t *testing.T) *suite.Run {
	t.Helper()
	t.Setenv(mongodb.URIVariable, "")
	directory, err := pipeline.Create(filepath.Join(t.TempDir(), "run"), []byte("{}"))
	testkit.Must(t, err)
	run := &suite.Run{Run: directory, Progress: progress.New(io.Discard), Scrubber: new(secret.Scrubber)}
	t.Cleanup(func() {
		run.Progress.Close()
		testkit.Must(t, run.Close())
	})
	return run
}
