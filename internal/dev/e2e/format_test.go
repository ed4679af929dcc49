package e2e

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/result/render"
	"github.com/argonbench/argonbench/internal/result/show"
	"github.com/argonbench/argonbench/internal/source/gobuild"
	"github.com/argonbench/argonbench/internal/sys/atomicfile"
)

func (s shell) summary(dir string) (summary show.Summary) {
	s.t.Helper()
	must(s.t, json.Unmarshal([]byte(s.run(0, "show", dir, "-format=json").stdout.String()), &summary))
	return summary
}

// A release is one whose stored runs the test kit keeps.
type release struct {
	commit string
	suites []string
	unpack func(*testing.T, string) string
}

var releases = []release{
	{"b196086", testkit.Format1Suites, testkit.Format1},
	{"f006b83", testkit.Format2Suites, testkit.Format2},
}

// resumers has the command that resumes each suite, where that is not the suite's name.
var resumers = map[string]string{"workflow": "run", "sync-compare": "compare"}

func TestBundlesOfEachReleaseAreVerifiedShownAndCompared(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	for _, r := range releases {
		for _, suite := range r.suites {
			dir := r.unpack(t, suite)
			sh.using("tar").run(0, "-czf", "run.tar.gz", "-C", filepath.Dir(dir), suite)
			checked := sh.run(0, "verify", "run.tar.gz").says("suite commit "+r.commit, "report.html: its figures")
			if strings.Contains(checked.output(), "cannot recompute") {
				t.Errorf("a table of %s at %s is no longer checked:\n%s", suite, r.commit, checked.output())
			}
			sh.run(0, "show", "run.tar.gz").says(r.commit)
			if suite != "audit" { // which has no figures
				sh.run(0, "compare", dir, "run.tar.gz").says("1.00")
			}
		}
		sh.run(0, "compare", r.unpack(t, "workflow"), smokeBundle(t)).says("metadata_fork_ms")
	}
	sh.run(2, "reproduce", "run.tar.gz").says("unpack it")
}

// Today's part in a resume ends where it rebuilds the run's own suite. With no go, it ends there quickly.
func TestUnfinishedRunsOfEachReleaseAreShownAndHandedOver(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "PATH="+t.TempDir())
	for _, r := range releases {
		for _, suite := range r.suites {
			dir := r.unpack(t, suite+"-unfinished")
			if s := sh.summary(dir); !s.Partial || s.Progress.Finished == 0 || len(s.Figures) == 0 && suite != "audit" {
				t.Errorf("%s at %s is shown as %+v", suite, r.commit, s)
			}
			sh.run(1, cmp.Or(resumers[suite], suite), "-resume", dir).says("rebuilding the recorded suite, at commit "+r.commit, "go is not on PATH")
		}
	}
}

// Each release is rebuilt from the run's own archive, and does the measuring. One test does it all, so that each is compiled once.
func TestRunsOfEachReleaseAreResumedAndReproduced(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	for _, r := range releases {
		dir := r.unpack(t, "workflow-unfinished")
		kept := sh.summary(dir).Figures[0]
		buildAgain(t, dir)
		sh.run(0, "run", "-resume", dir).says("rebuilding the recorded suite")
		sh.run(0, "verify", dir)
		if !slices.ContainsFunc(sh.summary(dir).Figures, func(s render.Series) bool {
			return s.Case == kept.Case && s.Metric == kept.Metric && s.Trials[0] == kept.Trials[0]
		}) {
			t.Errorf("the finished cell's figure is lost: %+v", kept)
		}
	}
	sh.run(0, "bisect", "-resume", testkit.Format2(t, "bisect-unfinished")).says("Look for the name first")
	again := sh.run(0, "reproduce", testkit.Format1(t, "workflow")).bundle()
	sh.run(0, "verify", again)
	contains(t, testkit.Read(t, again, "raw.json"), `"reproduces"`)
}

func TestFinishedStudiesOfFormat2AreRead(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	for study, conclusion := range map[string]string{"bisect": "Look for the name first", "history": "got worse at v3"} {
		dir := testkit.Format2(t, study)
		sh.run(0, study, "-resume", dir).says(conclusion)
		steps, _ := filepath.Glob(filepath.Join(dir, "steps", "*"))
		for _, step := range steps {
			sh.run(0, "verify", step)
		}
	}
}

// buildAgain takes a stored run back to before its build, since its adapters were not kept.
func buildAgain(t *testing.T, dir string) {
	t.Helper()
	journal := readJSON[map[string]any](t, dir, "work/journal.json")
	journal["finished_stages"] = []string{"freeze"}
	must(t, atomicfile.WriteJSON(filepath.Join(dir, "work/journal.json"), journal))
}

var buildOtherRelease sync.Once

// otherRelease returns an argonbench that is built from other source than the one under
// test. It marks its reports, and has a phase that this one has never heard of.
func otherRelease(t *testing.T) string {
	t.Helper()
	other := filepath.Join(scratch, "other-release")
	buildOtherRelease.Do(func() {
		source := testkit.SuiteCheckout(t)
		testkit.Replace(t, source, "internal/result/render/render.go", "Check it, or run it again", "Written by the other suite")
		testkit.Replace(t, source, "internal/suite/workflow/metrics.go", `{name: "forks",`, `{
			name: "ancestry",
			metrics: []bundle.Metric{{
				Name: "ancestors", Title: "Ancestors", Unit: "branches", Better: bundle.Higher, Per: perCell,
				Headline: true, Definition: "The branches from main to the parent.",
			}},
			run: func(t *trial, _ context.Context) error { t.values["ancestors"][0] = float64(t.Depth + 1); return nil },
		},
		{name: "forks",`)
		must(t, gobuild.Go{Dir: source, Temp: t.TempDir()}.Build(t.Context(), "./cmd/argonbench", other))
	})
	return other
}

func TestAMetricInAnotherUnitNeedsNoCodeOutsideItsSuite(t *testing.T) {
	t.Parallel()
	sh := sharingShell(t)
	later := sh.using(otherRelease(t))
	dir := later.run(0, "smoke", "-audit=false").bundle()
	for _, older := range []string{smokeBundle(t), testkit.Format1(t, "workflow")} {
		later.run(0, "verify", older)
	}

	contains(t, testkit.Read(t, dir, "bench.txt"), "metric=ancestors", " 1 2 branches", "Unit branches better=higher")
	sh.run(0, "verify", dir)
	sh.run(0, "show", dir, "-format=markdown").says("| p50 branches |", "| ancestors | 1 | 2 ", "The branches from main to the parent.")
	if !slices.ContainsFunc(sh.summary(dir).Figures, func(s render.Series) bool { return s.Unit == "branches" && s.Value == 2 }) {
		t.Error("show's JSON lacks the figure")
	}
	sh.run(0, "compare", dir, dir).says("ancestors")
	sh.run(0, "publish", dir)
	contains(t, testkit.Read(t, sh.path("results", "published"), "README.md"), "Ancestors (branches)")

	testkit.Replace(t, dir, "report.md", "| ancestors | 1 | 2 ", "| ancestors | 1 | 3 ")
	resum(t, dir)
	sh.run(1, "verify", dir).says("which the samples do not give")
}
