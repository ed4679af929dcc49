package workflow

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestATreesSamplesAreSortedByLevel(t *testing.T) {
	tree := Tree{Fanout: 2, Depth: 3, Keep: 2, Writes: 1}
	steps := tree.byLevel(perNode, []float64{1, 1, 2, 2, 2, 2, 3, 3, 3, 3})
	discards := tree.byLevel(perDiscard, []float64{2, 2, 3, 3, 3, 3})
	if found := fmt.Sprint(steps, discards); found != "[[1 1] [2 2 2 2] [3 3 3 3]] [[] [2 2] [3 3 3 3]]" {
		t.Errorf("the levels are %s", found)
	}
}

func TestATreeKeepsItsAncestorsUntilTheEnd(t *testing.T) {
	tree := DefaultTree()
	if levels := tree.levels(); !slices.Equal(levels, []level{{3, 2}, {6, 2}, {6, 0}}) || tree.widest() != 2+2+6 {
		t.Errorf("the levels are %v, with at most %d sandboxes at once", levels, tree.widest())
	}
}

func TestPruningKeepsNodesOfDifferentParents(t *testing.T) {
	nodes := []node{{branch: "a1"}, {branch: "a2"}, {branch: "a3"}, {branch: "b1"}, {branch: "b2"}, {branch: "b3"}}
	for keep, want := range map[int]string{0: "", 2: "a1 b1", 4: "a1 a2 b1 b2", 6: "a1 a2 a3 b1 b2 b3"} {
		kept, rest := prune(nodes, keep)
		if got := strings.Join(branchesOf(kept), " "); got != want || len(rest) != len(nodes)-keep {
			t.Errorf("of %d to keep, it kept %q, and left %d", keep, got, len(rest))
		}
	}
}

func TestAHugeTreeIsRefused(t *testing.T) {
	err := Tree{Fanout: 100, Depth: 3, Keep: 100, Writes: 1}.validate()
	if err == nil || !strings.Contains(err.Error(), "20,100 nodes") {
		t.Errorf("got %v", err)
	}
}
