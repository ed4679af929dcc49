package e2e

import (
	"slices"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/mongodb"
)

const faultyAdapter = "testdata/faulty/main.go"

// occupied returns a deployment that already has a user's databases, a shell
// that is set to use it, and a check that they are all that it has.
func occupied(t *testing.T) (d *mongodb.Deployment, sh shell, unchanged func()) {
	t.Helper()
	d = testkit.Deployment(t)
	for _, name := range []string{"argon_wal", "argon_br_stranger", "argonbench_meta_other"} {
		_, err := d.Client.Database(name).Collection("wal_branches").InsertOne(t.Context(), bson.M{"_id": "stranger"})
		must(t, err)
	}
	before := testkit.Databases(t, d)
	return d, newShell(t, "MONGODB_URI="+d.URI.Reveal()), func() {
		t.Helper()
		if after := testkit.Databases(t, d); !slices.Equal(before, after) {
			t.Errorf("the databases were %v, and are now %v", before, after)
		}
	}
}

// The workflow's own tests show that each of its gates can fail. The short audit is skipped, since it would come first.
func TestAFailedRunLeavesNothingAndOnlyAWrongAnswerIsFinal(t *testing.T) {
	t.Parallel()
	_, sh, unchanged := occupied(t)
	fail := func(fault, dir, message string) {
		t.Helper()
		sh.run(1, "smoke", "-audit=false", "-engine", testkit.PlantedEngine(t, faultyAdapter, fault), "-results", dir).
			says("100 documents, 1 worker, depth 1", message)
		if exists(sh.path(dir, "raw.json")) || exists(sh.path(dir, "report.md")) {
			t.Error("a failed run has a report")
		}
		noneRunning(t, sh.dir)
		unchanged()
	}
	fail("crash", "crashed", "the engine crashed in Sandbox (exit status 7); its output ended:\n    giving up")
	sh.run(1, "verify", "crashed").says("unfinished")

	const miss = "the first query of a sandbox: the field added of item-00000000"
	fail("wrong copy", "wrong", miss)
	sh.run(1, "smoke", "-resume", "wrong").says("which is final", miss)
	sh.run(1, "verify", "wrong").says("failed a check")
	sh.checkShown("wrong", "Failed, with 0 of 1 cell finished", "gate missed")
	if s := sh.summary("wrong"); s.Outcome != "failed" || !s.Partial {
		t.Errorf("the summary is %+v", s)
	}
}

func TestAHungEngineMeetsTheDeadline(t *testing.T) {
	t.Parallel()
	_, sh, unchanged := occupied(t)
	// Built beforehand, so that the deadline cannot fall in the build.
	sh.start("build", "-engine", testkit.PlantedEngine(t, faultyAdapter, "hang"), "-results", "warm").wait(0)
	sh.run(1, append(tinyCells("run", "100"), "-engine", testkit.PlantedEngine(t, faultyAdapter, "hang"), "-audit=false", "-timeout=15s", "-results", "run")...).
		says("the deadline of 15s (-timeout) has passed", "-resume run")
	unchanged()
	noneRunning(t, sh.dir)
}
