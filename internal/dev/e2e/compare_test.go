package e2e

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/compare"
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// A comparison is raw.json of a comparison of two engines.
type comparison = compare.File[workflow.Scenario]

// tinyTrials adds the smallest workload. A median of two samples is the lesser, which a stall cannot raise.
func tinyTrials(args ...string) []string {
	return append(args, "-audit=false", "-sizes=12", "-metadata-samples=2", "-workflow-samples=1", "-read-samples=1", "-divergence-docs=1", "-divergence-rounds=1")
}

func TestCompareWithFewBlocksAndReproduceIt(t *testing.T) {
	t.Parallel()
	sh := sharingShell(t)
	dir := sh.run(4, tinyTrials("compare", "-engine", testkit.BaselineCheckout(t), "-base-engine=baseline", "-blocks=2", "-repeats=1", "-gate=all")...).
		says("No verdict.").bundle()
	again := sh.run(4, "reproduce", dir).says("byte-identical to the original's").bundle()
	sh.run(0, "verify", again)
	if before, after := readJSON[comparison](t, dir, "raw.json"), readJSON[comparison](t, again, "raw.json"); !reflect.DeepEqual(before.Config, after.Config) {
		t.Errorf("%+v was reproduced as %+v", before.Config, after.Config)
	}
	sh.run(0, "compare", dir, again).says("Comparable:", "no verdict")
	sh.run(1, "compare", smokeBundle(t), dir).says("Not comparable:", "nothing was compared")
}

func TestCompareFinishedBundles(t *testing.T) {
	t.Parallel()
	sh, other := newShell(t), copyOf(t, smokeBundle(t))
	sh.run(0, "compare", smokeBundle(t), other).says("B measured the baseline engine, not Argon.", "Comparable:", workflow.Fork, "1.00", "no verdict")
	testkit.Replace(t, other, "raw.json", `"tls"`, `"other"`)
	sh.run(1, "compare", smokeBundle(t), other).says("does not verify")
}

func TestCompareAndBisectCheckTheirFlagsFirst(t *testing.T) {
	t.Parallel()
	sh, repo := newShell(t), t.TempDir()
	testkit.Commit(t, repo, "one")
	testkit.Commit(t, repo, "two")
	const search = "bisect -engine REPO -good HEAD~ -bad HEAD -metric import "
	for line, want := range map[string]struct {
		code int
		says string
	}{
		"compare -base main":                            {2, "select an engine"},
		"compare -engine REPO":                          {2, "say what to compare with"},
		"compare -engine REPO -base main -ref=":         {2, "-ref is empty"},
		"compare -engine baseline -base main":           {2, "needs a Git checkout"},
		"compare -engine REPO -base main -gate frok":    {2, "is no metric"},
		"compare -engine REPO -base main -blocks 0":     {2, "-blocks must be"},
		"compare -engine REPO -base absent":             {1, "no such branch"},
		"compare a":                                     {2, "two bundles"},
		"compare a b -blocks 30":                        {2, "two bundles"},
		"bisect -engine REPO -good HEAD~ -bad HEAD":     {2, "-metric NAME"},
		search + "-blocks 9":                            {2, "at least 10"},
		search + "-metric all":                          {2, "one metric of one cell"},
		search + "-good HEAD":                           {2, "the same commit"},
		search + "-engine baseline":                     {2, "needs a history"},
		search + "-good HEAD -bad HEAD~":                {1, "are they swapped?"},
		search + "-results results/ends-do-not-compile": {1, "cannot build the source"},
	} {
		args := strings.Fields(line)
		if i := slices.Index(args, "REPO"); i >= 0 {
			args[i] = repo
		}
		if sh.run(want.code, args...).says(want.says); exists(sh.path("results")) {
			t.Fatalf("%s left a directory", line)
		}
	}
}
