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

// The short audit is skipped here, since it would find most of these faults first.
func TestEachTimedGateFailsTheRunAndLeavesNothing(t *testing.T) {
	t.Parallel()
	_, sh, unchanged := occupied(t)
	sh.run(0, "verify", sh.run(0, "smoke", "-audit=false").bundle())
	unchanged()
	for fault, message := range map[string]string{
		"lose":                 "log records of item-00000000 (the sandbox has 5 of 6 in all): expected 2, found 1",
		"double":               "log records of item-00000001 (the sandbox has 7 of 6 in all): expected 2, found 3",
		"lose and double":      "log records of item-00000000 (the sandbox has 6 of 6 in all): expected 2, found 1",
		"stale read":           "materialized item-00000000 after its write: expected {",
		"wrong document":       "content of head_materialize_as_shipped_ms",
		"wrong diverged value": "content of a diverged branch",
		"no history":           "documents read in historical_25pct_ms: expected 25, found 100",
		"no fork":              "distinct stored forks: expected 2, found 1",
		"wrong copy":           `the first query of a sandbox: the field name of item-00000000: expected "`,
		"partial copy":         "documents in a sandbox: expected 100, found 99",
		"crash":                "the engine crashed in Sandbox (exit status 7); its output ended:\n    giving up",
	} {
		t.Run(fault, func(t *testing.T) {
			sh := newShell(t, sh.env...)
			sh.run(1, "smoke", "-audit=false", "-engine", testkit.PlantedEngine(t, faultyAdapter, fault), "-results", "run").
				says("100 documents, 1 worker, depth 1", message)
			if exists(sh.path("run", "raw.json")) || exists(sh.path("run", "report.md")) {
				t.Error("a failed run has a report")
			}
			if fault == "crash" { // which is no wrong answer, and can be resumed
				sh.run(1, "verify", "run").says("unfinished")
			} else {
				sh.run(1, "smoke", "-resume", "run").says("which is final", message)
				sh.run(1, "verify", "run").says("failed a check")
			}
			noneRunning(t, sh.dir)
		})
		unchanged()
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
