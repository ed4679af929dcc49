package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/study/bisect"
	"github.com/argonbench/argonbench/internal/suite/compare"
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
		"-profile=false", "-regress-percent=300", "-pass-percent=300", "-results", dir)...)
	eventually(t, "the regression is confirmed", func() bool {
		return strings.Contains(interrupted.stderr.String(), ": bad\n") || interrupted.failed()
	})
	must(t, interrupted.cmd.Process.Signal(os.Interrupt))
	interrupted.wait(130).says("argonbench bisect -resume")
	first := filepath.Join(dir, "steps", culprit[:12])
	confirmation := testkit.Read(t, first, "raw.json")

	withoutGo := sh
	withoutGo.env = []string{"PATH=" + t.TempDir()}
	withoutGo.run(1, "bisect", "-resume", dir).says("this machine's", "go is not on PATH")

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
	if block := readJSON[compare.Result](t, first, "raw.json").Blocks[0]; block.Base.Summaries[workflow.Fork].N == 0 ||
		len(block.Base.Summaries) > 2 {
		t.Errorf("a step sampled more than its metric needs: %v", block.Base.Summaries)
	}
	contains(t, testkit.Read(t, dir, "report.md"), "undefined: missing", `&lt;script>\|x`)
	contains(t, testkit.OpenPage(t, filepath.Join(dir, "report.html")), "&lt;script&gt;|x")
	testkit.CheckLayout(t, filepath.Join(dir, "report.html"), "The first slow commit is")
	holdsNone(t, dir, repo, sh.dir)
	sh.run(0, "verify", first)
	sh.run(0, "verify", filepath.Join(dir, steps[2].Bundle))
	sh.run(0, "bisect", "-resume", dir).says("already finished", culprit[:12])
}

// The good commit is a tag on a release branch, and the culprit sends
// one more command, which no time would show.
func TestBisectFollowsACountFromAReleaseBranch(t *testing.T) {
	t.Parallel()
	const source, insert = "internal/engine/baseline/baseline.go", "\t_, err = e.branches.InsertOne(ctx, child)\n"
	repo := testkit.SuiteCheckout(t)
	note := func(text string) string {
		testkit.Write(t, repo, "NOTES", text)
		return testkit.Commit(t, repo, text)
	}
	mergeBase := note("Prepare the release")
	note("Release")
	testkit.Git(t, repo, "tag", "v1")
	testkit.Git(t, repo, "reset", "--hard", mergeBase)
	skipped := note("Go on")
	testkit.Replace(t, repo, source, insert, "\t_ = e.branches.FindOne(ctx, bson.M{\"taken\": child.Name})\n"+insert)
	culprit := testkit.Commit(t, repo, "Look for the name first")

	sh := newShell(t)
	search := func(more ...string) []string {
		return tinyTrials(append([]string{
			"bisect", "-engine", repo, "-good", "v1", "-bad", "HEAD", "-metric", workflow.Fork + ":commands", "-results", "search",
		}, more...)...)
	}
	sh.run(0, search("-dry-run", "-skip", "HEAD~2..HEAD")...).says("Merge base", mergeBase[:12], "1 commit", "up to 2")
	sh.refuses(2, "names no commit that lies between", search("-skip", "v1")...)
	sh.refuses(1, "are they swapped?", search("-bad", mergeBase)...)

	dir := sh.run(4, search("-skip", skipped, "-build", "tags=unused")...).says("one of these 2", culprit[:12], "{taken} is new").bundle()
	steps := readJSON[bisect.Result](t, dir, "bisect.json").Steps
	if len(steps) != 2 || steps[1].Bundle != "steps/"+mergeBase[:12] || steps[1].Outcome != bisect.Good {
		t.Fatalf("the steps are %+v", steps)
	}
	first := readJSON[compare.Result](t, filepath.Join(dir, steps[0].Bundle), "raw.json")
	if len(first.Blocks) > 0 || first.Provenance.BuildSettings != "tags=unused" {
		t.Errorf("a count took %d blocks, built with %q", len(first.Blocks), first.Provenance.BuildSettings)
	}
	contains(t, strings.Join(first.Provenance.Command, " "), "-gate="+workflow.Fork+":commands")
	sh.run(0, "verify", filepath.Join(dir, steps[0].Bundle))
}
