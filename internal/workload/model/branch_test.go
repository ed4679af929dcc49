package model

import (
	"fmt"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/engine/protocol"
)

func write(t *testing.T, b *Branch, verb Verb, id string, n any) {
	t.Helper()
	document, err := bson.Marshal(bson.M{"_id": id, "n": n})
	if err != nil || !b.Head.Apply(Write{verb, "c", document}) {
		t.Fatalf("the %s of %s changed nothing (%v)", verb, id, err)
	}
}

func TestAMergeIsThreeWayAndTellsTypesApart(t *testing.T) {
	for winner, left := range map[protocol.Strategy]string{protocol.Ours: "[c/both c/ours]", protocol.Theirs: "[c/ours]"} {
		main := Import(State{})
		for _, id := range []string{"ours", "theirs", "both", "alike"} {
			write(t, main, Insert, id, int32(0))
		}
		fork := main.Fork()
		write(t, main, Update, "ours", int32(1))
		write(t, fork, Delete, "theirs", nil)
		write(t, main, Update, "both", int32(1))
		write(t, fork, Update, "both", int64(1))
		write(t, main, Unset, "alike", nil)
		write(t, fork, Unset, "alike", nil)
		if diff := fork.Diff(); fmt.Sprint(diff.Changes, diff.Conflicts) != "[c/theirs] [c/both]" {
			t.Errorf("the diff is %+v", diff)
		}
		fork.Merge(winner)
		if got := fmt.Sprint(Differences(main.Head, fork.Head)); got != left {
			t.Errorf("after a merge that %s wins they differ in %s, not %s", winner, got, left)
		}
	}
}
