package freeze

import (
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/dev/testkit/stagetest"
	"github.com/argonbench/argonbench/internal/suite"
)

func TestAReproductionTakesOnlyTheMeasuredSource(t *testing.T) {
	checkout := t.TempDir()
	testkit.Write(t, checkout, "go.mod", "module github.com/argon-lab/argon/v2\n")
	testkit.Write(t, checkout, "notes", "committed\n")
	testkit.Commit(t, checkout, "first")
	testkit.Write(t, checkout, "notes", "edited\n")
	freezing := func(path string, original *suite.Original) (*suite.Run, error) {
		run := stagetest.Run(t)
		run.Plan = suite.Plan{Engines: map[bundle.Side]suite.Checkout{bundle.Subject: {Path: path}}, Original: original}
		return run, Stage(run).Run(t.Context())
	}

	first, err := freezing(checkout, nil)
	testkit.Must(t, err)
	patch := testkit.Read(t, first.Path(), bundle.Subject.PatchFile())
	if !first.Provenance.Engine.Dirty || !strings.Contains(patch, "+edited") {
		t.Errorf("the edit is not recorded; the patch is:\n%s", patch)
	}

	testkit.Write(t, checkout, "notes", "edited again\n")
	original := &suite.Original{Dir: first.Path()}
	again, err := freezing("", original)
	testkit.Must(t, err)
	if again.Provenance.Engine.SourceSHA256 != first.Provenance.Engine.SourceSHA256 {
		t.Error("the bundle's own source was not taken")
	}
	if _, err := freezing(checkout, original); err == nil || !strings.Contains(err.Error(), "not the measured source") {
		t.Errorf("a changed checkout gave: %v", err)
	}
}
