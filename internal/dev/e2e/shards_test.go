package e2e

import (
	"slices"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

func TestThreeShardsMerge(t *testing.T) {
	t.Parallel()
	sh := sharingShell(t)
	shard := func(part, dir string) *job {
		return sh.run(0, append(tinyCells("expanded", "20,40"), "-concurrency=1,2", "-shard", part, "-results", dir)...)
	}
	shard("1/3", "a").says("shard 1 of 3")
	shard("2/3", "b")
	sh.env = append(sh.env, "GOMAXPROCS=7") // an unlike host
	shard("3/3", "c")
	sh.run(0, "verify", "b").says("shard 2 of 3")

	sh.run(0, "merge", "-results", "whole", "c", "a", "b").says("unlike hosts", "against 7")
	sh.run(0, "verify", "whole")
	merged := readJSON[workflow.Result](t, sh.path("whole"), "raw.json")
	var cells []workflow.Cell
	for _, s := range merged.Scenarios {
		cells = append(cells, s.Cell)
	}
	if !slices.Equal(cells, merged.Config.Matrix()) || len(cells) != 4 {
		t.Errorf("the merged cells are %v", cells)
	}
	sh.run(0, "merge", "b", "c", "a", "-results", "again")
	if testkit.Read(t, sh.path("whole"), "SHA256SUMS") != testkit.Read(t, sh.path("again"), "SHA256SUMS") {
		t.Error("the order of the arguments changed the bundle")
	}

	for message, dirs := range map[string][]string{
		"shard 2 of 3 is missing": {"a", "c"},
		"not a shard":             {"a", "b", "whole"},
	} {
		sh.run(1, append([]string{"merge", "-results=refused"}, dirs...)...).says(message)
		if exists(sh.path("refused")) {
			t.Fatalf("a refused merge left its directory: %s", message)
		}
	}
}
