package audit

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/progress"
	"github.com/argonbench/argonbench/internal/sys/secret"
	"github.com/argonbench/argonbench/pipeline"
)

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == string(bundle.Subject) {
		protocol.Main(openFaulty)
		return
	}
	os.Exit(m.Run())
}

func deployment(t *testing.T) *mongodb.Deployment {
	t.Helper()
	if testing.Short() {
		t.Skip("it needs mongod")
	}
	return testkit.Deployment(t)
}

// runOn returns a run whose engine is the baseline with a fault, or with none for "".
func runOn(t *testing.T, mongo *mongodb.Deployment, fault string) *suite.Run {
	t.Helper()
	directory, err := pipeline.Create(filepath.Join(t.TempDir(), "run"), []byte("{}"))
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, directory.Close()) })
	run := &suite.Run{Run: directory, Mongo: mongo, Progress: progress.New(io.Discard), Scrubber: new(secret.Scrubber)}
	self, err := os.Executable()
	testkit.Must(t, err)
	testkit.Write(t, "", run.Adapter(bundle.Subject)+".fault", fault)
	testkit.Must(t, os.Symlink(self, run.Adapter(bundle.Subject)))
	return run
}

func mustPlay(t *testing.T, run *suite.Run, steps program) outcome {
	t.Helper()
	o, err := play(t.Context(), run, bundle.Subject, steps, quick)
	testkit.Must(t, err)
	return o
}

func TestTheShortAuditNamesEachPlantedFault(t *testing.T) {
	t.Parallel()
	mongo := deployment(t)
	for fault, message := range map[string]string{
		"import skips a collection":          "the log when Import returned: expected a new record of each of 11 documents, found none of orders/d0, orders/d1, orders/d2",
		"import narrows a type":              "items/d1 in main",
		"a fork is made where the first was": "`fork later a`",
		"checkout of main":                   "the database of d when Checkout returned",
		"checkout drops nulls":               `items/d1, in the fields that differ: expected {"nothing":null}, found {}`,
		"start is kept in memory":            "the log of d when Barrier returned, which has 1 new record for 3 writes",
		"stop does nothing":                  "the log of a after StopCapture returned",
		"deletes are lost":                   "for `delete a items {\"_id\":\"d2\"}`",
		"a record has a later image":         "the record of `update a items {\"_id\":\"d3\",\"n\":31}`: items/d3",
		"discard is late":                    "the database of h when Discard returned",
		"discard takes others' records":      "expected orders/stopped still at LSN",
		"snapshot is late":                   "when the Snapshot of main returned",
		"snapshot skips a collection":        "expected every collection",
		"history is one short":               "items/d0: expected",
		"a point read finds the deleted":     "reading the one document items/d2 in a (last written by `delete a",
		"a read works after its timer":       "the read had not done its work",
		"diff hides conflicts":               "the conflicts in the Diff of",
		"the branch always wins":             "the database of d when the merge returned",
		"a stale plan is applied":            "by a plan from before the last change of base",
		"undo stops short":                   "the database of e when Undo returned",
		"reset takes what a fork needs":      "reading items in g at its head",
		"gc does nothing":                    "when Collect returned",
		"gc takes what a fork needs":         "`gc`: gate missed: reading orders in",
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			mongo := mongo
			if fault == "stop does nothing" { // it shows only if capture keeps up, which the other tests' floods can prevent
				mongo = deployment(t)
			}
			o := mustPlay(t, runOn(t, mongo, fault), mustParse(shortText))
			if !suite.IsWrong(o.miss) || !strings.Contains(o.failure().Error(), message) {
				t.Errorf("want a wrong answer with %q, got: %v", message, o.failure())
			}
		})
	}
}

func TestARightEnginePasses(t *testing.T) {
	t.Parallel()
	mongo := deployment(t)
	before, run := testkit.Databases(t, mongo), runOn(t, mongo, "")
	for _, steps := range []program{mustParse(shortText), randomProgram(1, 1)} {
		if o := mustPlay(t, run, steps); o.miss != nil || len(o.taken) != len(steps) {
			t.Errorf("%d of %d steps were taken, and the last was %v", len(o.taken), len(steps), o.failure())
		}
	}
	for _, trial := range trials {
		want := right
		if trial.ID == "rename" || trial.ID == "discard-parent" {
			want = refusedLoudly
		}
		if got, err := trial.score(t.Context(), run); err != nil || got.Score != want {
			t.Errorf("%s: the baseline is %s, not %s: %s (%v)", trial.ID, got.Score, want, got.Detail, err)
		}
	}
	if after := testkit.Databases(t, mongo); !slices.Equal(before, after) || len(run.Fixtures()) > 0 {
		t.Errorf("the databases were %v, and are now %v; the ledger has %v", before, after, run.Fixtures())
	}
}

func TestAnEngineIsSparedOnlyWhatItLacks(t *testing.T) {
	t.Parallel()
	steps := mustParse(shortText)
	o := mustPlay(t, runOn(t, deployment(t), "no operations"), steps)
	common := slices.DeleteFunc(steps, func(s step) bool { return verbs[s.verb].needs != "" })
	if o.miss != nil || o.taken.String() != common.String() || strings.Join(o.lacking, " ") != "merge diff reset undo gc" {
		t.Errorf("it lacks %v, took %d of %d steps, and ended with %v", o.lacking, len(o.taken), len(common), o.failure())
	}
}

func TestAMissIsShrunkAndKept(t *testing.T) {
	t.Parallel()
	run := runOn(t, deployment(t), "deletes are lost")
	steps := mustParse(opening + `insert a orders {"_id": "x"}
		delete a items {"_id": "d0"}
		barrier a`)
	err := auditor{run, Config{Shrink: time.Hour}}.explain(t.Context(), mustPlay(t, run, steps), thorough)
	const shortest = "seed items 1\nimport\ncheckout a main\nstart a\ndelete a items {\"_id\":\"d0\"}\nbarrier a\n"
	if kept := mustParse(testkit.Read(t, run.Path(), StepsFile)).String(); kept != shortest || !suite.IsWrong(err) {
		t.Errorf("the steps are\n%sand the error is %v", kept, err)
	}
	if suite.CheckNotFailed(run.Path()) == nil {
		t.Error("the run could be resumed")
	}
}
