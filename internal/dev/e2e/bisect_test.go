package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/study/bisect"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// The good commit is a tag on a release branch, and the culprit sends
// one more command, which no time would show.
func TestBisectFollowsACountFromAReleaseBranch(t *testing.T) {
	t.Parallel()
	const source, insert = "internal/engine/baseline/baseline.go", "\t_, err = e.branches.InsertOne(ctx, child)\n"
	repo := testkit.BaselineCheckout(t)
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
	first := readJSON[comparison](t, filepath.Join(dir, steps[0].Bundle), "raw.json")
	if len(first.Records) > 0 || first.Provenance.BuildSettings != "tags=unused" {
		t.Errorf("a count took %d blocks, built with %q", len(first.Records), first.Provenance.BuildSettings)
	}
	contains(t, strings.Join(first.Provenance.Command, " "), "-gate="+workflow.Fork+":commands")

	testkit.Write(t, dir, "private.txt", "not the search's own")
	published := sh.run(0, "publish", dir, "-without-sources").bundle()
	sh.run(0, "verify", filepath.Join(published, steps[0].Bundle)).says("published without sources")
	contains(t, testkit.Read(t, published, "report.md"), culprit[:12])
	contains(t, testkit.Read(t, published, "../README.md"), "[search](search/report.md)")
	holdsNone(t, published, "not the search's own")
}
