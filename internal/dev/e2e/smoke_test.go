package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

var smoked sync.Once

// smokeBundle returns one finished smoke run without its audit, which tests must not change.
func smokeBundle(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(scratch, "smoke")
	smoked.Do(func() { newShell(t).run(0, "smoke", "-audit=false", "-results", dir) })
	return dir
}

func TestSmokeInAnEmptyDirectory(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	dir := sh.run(0, "smoke").says("baseline engine, not Argon").bundle()
	if filepath.Dir(dir) != sh.path("results") || exists(filepath.Join(dir, "work")) {
		t.Errorf("the bundle is %s, and should be a finished one under results/", dir)
	}
	result := readJSON[workflow.Result](t, dir, "raw.json")
	if cell := result.Scenarios[0]; cell.Cell != (workflow.Cell{Documents: 100, Workers: 1, Depth: 1}) ||
		cell.Storage.CapturedRecords != 6 || len(cell.Summaries) != 14 || !cell.Storage.Checkpointed {
		t.Errorf("the smoke cell is %+v", cell)
	}
	if audit := result.Audit; len(audit.Passed) != 1 || len(audit.Passed[0].Untimed) != 5 {
		t.Errorf("the audit should have left out the five operations that are not timed: %+v", audit)
	}
	report := testkit.Read(t, dir, "report.md")
	contains(t, strings.Join(strings.Split(report, "\n")[:3], "\n"), "measured the baseline engine, not Argon")
	contains(t, report, "not disk amplification", "no per-branch price", "full copy", "includes polling",
		"p99 is the maximum", "in a container are not comparable", "had already made 0 snapshots")
	contains(t, testkit.Read(t, dir, "report.html"), "not Argon", "<svg", "Ready sandbox")

	home, _ := os.UserHomeDir()
	holdsNone(t, dir, sh.dir, home+"/", testkit.Mongod(t), scratch)
	sh.run(0, "verify", dir)
	if sha256sum, err := exec.LookPath("sha256sum"); err == nil {
		shell{t: t, dir: dir, program: sha256sum}.run(0, "-c", "SHA256SUMS").says("raw.json: OK")
	}
}

// The copy's size is the one that Argon has published for the same documents.
func TestSeveralWorkersDeepInTheAncestry(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	dir := sh.run(0, "run", "-engine", "baseline", "-audit=false", "-sizes=1000", "-depths=4", "-concurrency=4",
		"-metadata-samples=4", "-workflow-samples=1", "-read-samples=1", "-divergence-docs=5").bundle()
	s := readJSON[workflow.Result](t, dir, "raw.json").Scenarios[0]
	if size := s.Storage.Checkouts[0]; size.Data != 233_390 {
		t.Errorf("a copy has %d data bytes", size.Data)
	}
	if s.Noise.Mongod.PeakBytes == 0 || s.Noise.Engine.PeakBytes == 0 || s.Noise.Mongod.CPUSeconds == 0 {
		t.Errorf("no evidence of resource use: %+v", s.Noise)
	}
	sh.run(0, "verify", dir)
}

func TestMongodGetsMoreOpenFilesThanTheShell(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.program = "sh"
	sh.run(0, "-c", `ulimit -Sn 64 && exec "$0" smoke -audit=false -workflow-samples=20`, binary)
}
