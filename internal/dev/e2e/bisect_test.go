package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/study/bisect"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// slowedHistory has a good commit, one that does not compile, its repair, and the culprit.
func slowedHistory(t *testing.T) (repo, culprit string) {
	t.Helper()
	repo = testkit.SuiteCheckout(t)
	sound := testkit.Read(t, repo, adapterMain)
	for _, commit := range [][2]string{{"Break it", sound + "var _ = missing\n"}, {"Mend it", sound}, {hostileBranch, testkit.Read(t, ".", slowFork)}} {
		testkit.Write(t, repo, adapterMain, commit[1])
		culprit = testkit.Commit(t, repo, commit[0])
	}
	testkit.Write(t, repo, adapterMain, "work in progress")
	return repo, culprit
}

func TestBisectStepsOverABrokenCommitAndResumes(t *testing.T) {
	t.Parallel()
	repo, culprit := slowedHistory(t)
	state := func() string { return testkit.Git(t, repo, "diff", "HEAD") + testkit.Git(t, repo, "reflog", "--all") }
	before, sh := state(), newShell(t)
	dir := sh.path("search")

	// The sizes are far from both no change and the planted one, so that noise decides nothing.
	interrupted := sh.start(tinyTrials("bisect", "-engine", repo, "-good", "HEAD~3", "-bad", "HEAD", "-metric", workflow.Fork,
		"-blocks=10", "-regress-percent=300", "-pass-percent=300", "-results", dir)...)
	eventually(t, "the regression is confirmed", func() bool {
		return strings.Contains(interrupted.stderr.String(), ": bad\n") || interrupted.failed()
	})
	must(t, interrupted.cmd.Process.Signal(os.Interrupt))
	interrupted.wait(130).says("argonbench bisect -resume")
	first := filepath.Join(dir, "steps", culprit[:12])
	confirmation := testkit.Read(t, first, "raw.json")

	withoutGo := sh
	withoutGo.env = []string{"PATH=" + t.TempDir()}
	withoutGo.run(1, "bisect", "-resume", dir).says("not a commit's", "go is not on PATH")

	if last := sh.run(0, "bisect", "-resume", dir).says("The first slow commit is " + culprit[:12]).bundle(); last != dir {
		t.Errorf("the last line is %s", last)
	}
	steps := readJSON[bisect.Result](t, dir, "bisect.json").Steps
	if len(steps) != 3 || steps[1].Outcome != bisect.Unbuildable || steps[2].Outcome != bisect.Good {
		t.Fatalf("the steps are %+v", steps)
	}
	if testkit.Read(t, first, "raw.json") != confirmation || state() != before {
		t.Error("a finished step was redone, or the checkout has changed")
	}
	contains(t, testkit.Read(t, dir, "report.md"), "undefined: missing", `&lt;script>\|x`)
	contains(t, testkit.OpenPage(t, filepath.Join(dir, "report.html")), "&lt;script&gt;|x")
	holdsNone(t, dir, repo, sh.dir)
	sh.run(0, "verify", first)
	sh.run(0, "verify", filepath.Join(dir, steps[2].Bundle))
	sh.run(0, "bisect", "-resume", dir).says("already finished", culprit[:12])
}
