package runner

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/workflow"
	"github.com/argonbench/argonbench/internal/sys/progress"
	"github.com/argonbench/argonbench/internal/sys/secret"
	"github.com/argonbench/argonbench/pipeline"
)

func newRunner() *Runner {
	return &Runner{Stdout: io.Discard, Stderr: io.Discard, Progress: progress.New(io.Discard), Scrubber: new(secret.Scrubber)}
}

func smokePlan(t *testing.T) suite.Plan {
	t.Helper()
	config, err := json.Marshal(workflow.Smoke())
	testkit.Must(t, err)
	return suite.Plan{
		Suite: workflow.Kind.Name, Config: config, Command: []string{"argonbench", "smoke"},
		Engines: map[bundle.Side]suite.Checkout{bundle.Subject: {Path: suite.BuiltIn}},
	}
}

func TestAPlanThatMakesNoSenseMakesNoDirectory(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "run")
	for _, plan := range []suite.Plan{{Suite: "other"}, {Suite: workflow.Kind.Name, Config: []byte("{}")}} {
		err := newRunner().Start(t.Context(), plan, dir, LastStage)
		if _, statErr := os.Stat(dir); !errors.As(err, new(UsageError)) || statErr == nil {
			t.Errorf("%+v gives %v, and the directory gives %v", plan, err, statErr)
		}
	}
}

func TestARefusedResumeDoesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "run")
	directory, err := Create(dir, smokePlan(t))
	testkit.Must(t, err)
	accept := func(suite.Plan) error { return nil }
	if err := newRunner().Resume(t.Context(), dir, LastStage, accept); err == nil {
		t.Error("a live run was resumed")
	}
	testkit.Must(t, directory.Close())

	err = newRunner().Resume(t.Context(), dir, LastStage, func(plan suite.Plan) error { return Usagef("not %s", plan.Command[1]) })
	if err == nil || err.Error() != "not smoke" || !pipeline.Unfinished(dir) || Sealed(dir) {
		t.Errorf("the refusal gave %v, or the run did not stay as it was", err)
	}
}

func TestANewBundleStaysOutsideItsOriginal(t *testing.T) {
	for target, inside := range map[string]bool{"a/b/again": true, "a/b/../b/again": true, "a/b2": false, "a/b/../c": false} {
		if err := CheckOutside("a/b", target); (err != nil) != inside {
			t.Errorf("%s gives %v", target, err)
		}
	}
}

func TestTheDefaultDirectoryIsNew(t *testing.T) {
	t.Chdir(t.TempDir())
	first := DefaultDir()
	testkit.Must(t, os.MkdirAll(first, 0o755))
	if DefaultDir() == first {
		t.Errorf("%s was named twice", first)
	}
}
