package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

func sameSourcesAndBinary(t *testing.T, original, again string) {
	t.Helper()
	a, b := readJSON[workflow.Result](t, original, "raw.json"), readJSON[workflow.Result](t, again, "raw.json")
	for what, pair := range map[string][2]string{
		"engine source": {a.Provenance.Engine.SourceSHA256, b.Provenance.Engine.SourceSHA256},
		"engine commit": {a.Provenance.Engine.GitHead, b.Provenance.Engine.GitHead},
		"suite source":  {a.Provenance.Suite.ExecutableSourceSHA256, b.Provenance.Suite.ExecutableSourceSHA256},
		"binary":        {a.Provenance.Build.BinarySHA256, b.Provenance.Build.BinarySHA256},
		"sizes":         {a.Config.Sizes.String(), b.Config.Sizes.String()},
	} {
		if pair[0] != pair[1] {
			t.Errorf("the %s was %s, and is now %s", what, pair[0], pair[1])
		}
	}
}

func TestAMovedBundleReproducesWithItsOwnSuite(t *testing.T) {
	t.Parallel()
	old, engine := newShell(t), argonStandIn(t)
	old.program = otherRelease(t)
	testkit.Write(t, engine, "pkg/walcli/untracked.go", "package walcli\n")
	original := copyOf(t, old.run(0, "smoke", "-engine", engine, "-sizes=50", "-audit=false").bundle())
	old.run(0, append(tinyCells("freeze", "30"), "-engine", engine, "-results", "unfinished")...)
	must(t, os.RemoveAll(engine))

	sh := newShell(t, "GOFLAGS=-tags=something", "CGO_ENABLED=1")
	again := sh.run(0, "reproduce", original).says("will now be built and run", "rebuilding the recorded suite", "is byte-identical").bundle()
	sameSourcesAndBinary(t, original, again)
	contains(t, testkit.Read(t, again, "report.md"), "Written by the other suite", "| Original | Now | Ratio |", "The environments do not differ",
		"Nothing that can be checked differs", "counts within 2%")
	sh.run(0, "compare", original, again).says("Same work:", "Documents examined")
	sh.run(0, "verify", again)

	resumed := sh.run(0, "run", "-resume", old.path("unfinished")).says("rebuilding the recorded suite").bundle()
	contains(t, testkit.Read(t, resumed, "report.md"), "Written by the other suite")

	testkit.Write(t, original, "engine.patch", "changed")
	newShell(t).refuses(1, "does not verify", "reproduce", original)
}

func TestPublish(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	published := sh.run(0, "publish", smokeBundle(t)).bundle()
	if published != sh.path("results", "published", "smoke") || exists(filepath.Join(published, "logs")) {
		t.Errorf("published to %s, which should have no logs", published)
	}
	sh.run(0, "verify", published).says("logs: this copy was published without them")
	sh.run(1, "publish", smokeBundle(t)).says("never replaced")

	damaged := copyOf(t, smokeBundle(t))
	shell{t: t, dir: damaged, program: binary}.run(2, "publish", ".").says("inside")
	testkit.Write(t, damaged, "report.md", "")
	sh.run(1, "publish", damaged).says("does not verify")

	bare := sh.run(0, "publish", copyOf(t, smokeBundle(t)), "-without-sources").bundle()
	if exists(filepath.Join(bare, "sources")) || exists(filepath.Join(bare, "engine.patch")) {
		t.Error("the sources were published")
	}
	contains(t, testkit.Read(t, sh.path("results", "published"), "README.md"), "[smoke](smoke/report.md)", "[copy](", "the baseline engine", "1 cell: 100 documents")
	sh.run(0, "verify", bare).says("published without sources")
	sh.run(2, "reproduce", bare).says("give -engine")
	sh.run(1, "reproduce", bare, "-engine", testkit.BaselineCheckout(t)).says("not the measured source", "archive/checksums.go is missing")
	sameSourcesAndBinary(t, bare, sh.run(0, "reproduce", bare, "-engine", "baseline").bundle())
}
