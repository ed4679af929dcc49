package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/dev/testkit/enginetest"
	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/search"
	"github.com/argonbench/argonbench/internal/suite"
)

func mustPlay(t *testing.T, run *suite.Run, steps program, mode mode) outcome {
	t.Helper()
	o, err := play(t.Context(), run, bundle.Subject, steps, mode)
	testkit.Must(t, err)
	return o
}

// table returns the program of one table, with every operation.
func table(write func(*script)) program {
	s := newScript(nil)
	write(s)
	return s.steps
}

func catches(t *testing.T, mongo *mongodb.Deployment, fault string, steps program, message string) {
	t.Helper()
	t.Run(fault, func(t *testing.T) {
		t.Parallel()
		mode := brisk
		if steps.String() == mustParse(coreText).String() {
			// None of the faults needs the flood, which takes half of the core's time.
			mode, steps = thorough, slices.DeleteFunc(steps, func(s step) bool { return s.verb == "flood" })
		}
		miss := mustPlay(t, enginetest.Run(t, mongo, fault), steps, mode).missed()
		if miss == nil {
			t.Fatal("it passed")
		}
		if !miss.Wrong || !strings.Contains(miss.Failure().Error(), message) {
			t.Errorf("want a wrong answer with %q, got: %v", message, miss.Failure())
		}
	})
}

func TestTheCoreNamesEachPlantedFault(t *testing.T) {
	t.Parallel()
	mongo := enginetest.Deployment(t)
	for fault, message := range map[string]string{
		"import skips a collection":          "the log when Import returned: expected a new record of each of 11 documents, found none of orders/d0, orders/d1, orders/d2",
		"import narrows a type":              `the field long of items/d1: expected {"$numberLong":"5"}, found {"$numberInt":"5"}`,
		"a fork is made where the first was": "`fork later a`",
		"checkout of main":                   "the database of d when Checkout returned",
		"checkout drops nulls":               "the field nothing of items/d1: expected null, found no such field",
		"start is kept in memory":            "the log of d when Barrier returned, which has 1 new record for 3 writes",
		"deletes are lost":                   "for `delete a items {\"_id\":\"d2\"}`",
		"ObjectIds are filed alike":          "to be of items/00000000000000000000000a",
		"a record has a later image":         "the record of `update a items {\"_id\":\"d3\",\"n\":31}`: the field n of items/d3",
		"discard is late":                    "the database of h when Discard returned",
		"discard takes others' records":      "expected orders/stopped still at LSN",
		"snapshot is late":                   "when the Snapshot of main returned",
		"snapshot skips a collection":        "expected every collection",
		"history is one short":               "items/d0: expected",
		"a point read finds the deleted":     "reading one document of a: items/d2: expected no document",
		"a read works after its timer":       "the read had not done its work",
	} {
		catches(t, mongo, fault, mustParse(coreText), message)
	}
	// This shows only if capture keeps up, which the other tests' floods can prevent.
	quiet := enginetest.Deployment(t)
	catches(t, quiet, "stop does nothing", mustParse(coreText), "after StopCapture returned")
	// With no read between them, the start must see it.
	restarted := mustParse(opening + `checkout b main
		start b
		stop a
		insert a items {"_id": "x"}` + strings.Repeat("\nfill b items 1\nbarrier b", 10) + "\nstart a")
	catches(t, quiet, "stop does nothing", restarted, "the log of a after StopCapture returned")
}

func TestTheEnumerationNamesEachPlantedFault(t *testing.T) {
	t.Parallel()
	mongo := enginetest.Deployment(t)
	sides := table(func(s *script) { s.sides(parents[0]) })
	interruptions := table(func(s *script) { s.interruptions(parents[1]) })
	pair := func(first, second int) program {
		return table(func(s *script) { s.inOrder([]move{moves[first], moves[second]}) })
	}
	const fork, back, gc = 0, 3, 5
	catches(t, mongo, "diff hides conflicts", sides, "the conflicts in the Diff of")
	catches(t, mongo, "the branch always wins", sides, "the database of p when the merge returned")
	catches(t, mongo, "a stale plan is applied", interruptions, "by a plan from before the last change of p")
	catches(t, mongo, "a stale plan is refused too late", interruptions, "the log of p")
	catches(t, mongo, "a merge takes later writes", interruptions, "reading orders in p at its head")
	catches(t, mongo, "plans are mixed up", table((*script).callers), "in the PreviewMerge of")
	catches(t, mongo, "diff stops at 1000", table((*script).sizes), "expected 1050, found 1000 (missing: items/d954, ")
	catches(t, mongo, "undo stops short", pair(fork, back), "the database of s when the undo returned")
	catches(t, mongo, "undo hides its refusal", pair(gc, fork), "the database of s when the undo returned")
	catches(t, mongo, "history hides its refusal", pair(gc, fork), "at the earlier LSN")
	catches(t, mongo, "reset takes what a fork needs", pair(fork, back), "the conflicts in the PreviewMerge of s")
	catches(t, mongo, "a second reset is ignored", pair(back, back), "`reset p 1`")
	catches(t, mongo, "gc does nothing", table((*script).generations), "when Collect returned")
	catches(t, mongo, "gc takes what a fork needs", table((*script).generations), "reading items in a at the earlier LSN")
}

// The engine refuses all that it may, and keeps more than the baseline does.
func TestAnEngineThatIsRightInAnotherWayPasses(t *testing.T) {
	t.Parallel()
	run := enginetest.Run(t, enginetest.Deployment(t), cautious)
	for _, steps := range []program{
		mustParse("seed items 1\nimport\nfork a main\nfork b a\npreview b\npreview a\nmerge a ours\nmerge b ours"),
		table(func(s *script) { s.interruptions(parents[0]) }),
		table(func(s *script) { s.interruptions(parents[1]) }),
		table(func(s *script) { s.inOrder([]move{moves[1], moves[1], moves[3]}) }),
	} {
		if miss := mustPlay(t, run, steps, brisk).missed(); miss != nil {
			t.Error(miss.Failure())
		}
	}
}

func TestTheBaselinePasses(t *testing.T) {
	t.Parallel()
	mongo := enginetest.Deployment(t)
	before, run := testkit.Databases(t, mongo), enginetest.Run(t, mongo, "")
	s := newSearcher(run, bundle.Subject, 0)
	testkit.Must(t, s.report(s.tryFixed(t.Context())))
	if miss := mustPlay(t, run, random(1), thorough).missed(); miss != nil {
		t.Error(miss.Failure())
	}
	if after := testkit.Databases(t, mongo); !slices.Equal(before, after) || len(run.Fixtures()) > 0 {
		t.Errorf("the databases were %v, and are now %v; the ledger has %v", before, after, run.Fixtures())
	}
}

func TestAProgramBeginsWithTheFilesOfEarlierOnesClosed(t *testing.T) {
	t.Parallel()
	mongo := enginetest.Deployment(t)
	s := newSearcher(enginetest.Run(t, mongo, ""), bundle.Subject, 0)
	filesLeft := func() uint64 {
		mongo.MostDropped = 0
		_, err := s.Play(t.Context(), mustParse(opening))
		testkit.Must(t, err)
		for mongo.Crowded(t.Context()) {
			mongo.MostDropped++
		}
		return mongo.MostDropped
	}
	if first, second := filesLeft(), filesLeft(); first == 0 || second != first {
		t.Errorf("one program leaves %d files open, and two leave %d", first, second)
	}
}

func TestTheBaselinesScores(t *testing.T) {
	t.Parallel()
	run := enginetest.Run(t, enginetest.Deployment(t), "")
	for _, trial := range trials {
		want := right
		if trial.ID == "rename" || trial.ID == "discard-parent" {
			want = refusedLoudly
		}
		if got, err := trial.score(t.Context(), run, bundle.Subject); err != nil || got.Score != want {
			t.Errorf("%s: the baseline is %s, not %s: %s (%v)", trial.ID, got.Score, want, got.Detail, err)
		}
	}
}

func TestANewOrderOfFieldsIsSilentlyWrong(t *testing.T) {
	t.Parallel()
	order := trials[slices.IndexFunc(trials, func(t trial) bool { return t.ID == "field-order" })]
	got, err := order.score(t.Context(), enginetest.Run(t, enginetest.Deployment(t), "checkout reorders fields"), bundle.Subject)
	if err != nil || got.Score != silentlyWrong || !strings.Contains(got.Detail, "the field a of items/x: expected the fields [y b m], found [b m y]") {
		t.Errorf("it scored %+v (%v)", got, err)
	}
}

func TestAMeasurementIsAuditedInWhatItTimes(t *testing.T) {
	t.Parallel()
	run := enginetest.Run(t, enginetest.Deployment(t), "undo stops short")
	if _, err := Short(run, false, []protocol.Ability{protocol.CanUndo})(t.Context()); !suite.IsWrong(err) {
		t.Errorf("with an undo to time, it ended with %v", err)
	}
}

func TestAnEngineIsSparedOnlyWhatItLacks(t *testing.T) {
	t.Parallel()
	s := newSearcher(enginetest.Run(t, enginetest.Deployment(t), enginetest.NoOperations), bundle.Subject, 0)
	err := s.replay(t.Context(), mustParse(opening+"gc\nfork b a"))
	if err == nil || !strings.Contains(err.Error(), "lacks: diff, merge, undo, reset, gc") || s.tried.Steps["fork"] != 1 || len(orders(2, s.without())) != 9 {
		t.Errorf("it took %v, and ended with %v", s.tried.Steps, err)
	}
}

func TestTheSearchGoesOnAfterAMiss(t *testing.T) {
	t.Parallel()
	s := newSearcher(nil, bundle.Subject, 0)
	s.Found, s.Play = nil, func(_ context.Context, steps []step) (*search.Miss[step], error) {
		at := slices.IndexFunc(steps, func(s step) bool { return s.verb == "gc" })
		if at < 0 {
			return nil, nil
		}
		// Two checks of one verb are two misses, whichever branch they name.
		what := fmt.Sprintf("the %s of b%d", []string{"log", "database"}[at%2], at)
		return outcome{taken: steps[:at+1], miss: suite.Wrong(what, 1, 2)}.missed(), nil
	}
	testkit.Must(t, s.tryAll(t.Context(), Config{Options: search.Options{Duration: time.Nanosecond}, EveryTriple: true}))
	const want = "It tried 36 of 36 pairs and 216 of 216 triples of operations, and 1 random program of seed 0."
	if got := s.tried.summary(Config{}); len(s.Misses) != 2 || got != want {
		t.Errorf("it has %d misses. %s", len(s.Misses), got)
	}
}

func TestAProgramThatMongoDBCutShortIsNoMiss(t *testing.T) {
	t.Parallel()
	s, died := newSearcher(nil, bundle.Subject, 0), errors.New("mongod died")
	s.Found, s.Play = nil, func(_ context.Context, steps []step) (*search.Miss[step], error) {
		return outcome{taken: steps, miss: died}.missed(), died
	}
	if _, err := s.tryEach(t.Context(), []program{mustParse(opening)}, time.Hour); !errors.Is(err, died) || len(s.Misses) > 0 {
		t.Errorf("it ended with %v, and has %d misses", err, len(s.Misses))
	}
}

func TestAMissIsShrunkAndKept(t *testing.T) {
	t.Parallel()
	run := enginetest.Run(t, enginetest.Deployment(t), "deletes are lost")
	config := Config{Options: search.Options{Shrink: time.Hour, Replay: opening + `insert a orders {"_id": "x"}
		delete a items {"_id": "d0"}
		barrier a`}}
	_, err := auditor{run, config}.search(t.Context())
	const shortest = "seed items 1\nimport\ncheckout a main\nstart a\ndelete a items {\"_id\":\"d0\"}\nbarrier a\n"
	if kept := mustParse(testkit.Read(t, run.Path(), search.StepsFile)).String(); kept != shortest || !suite.IsWrong(err) {
		t.Errorf("the steps are\n%sand the error is %v", kept, err)
	}
	if suite.CheckNotFailed(run.Path()) == nil {
		t.Error("the run could be resumed")
	}
}
