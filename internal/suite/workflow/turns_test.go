package workflow

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// takeTurns has two sides, A and B, wait for each metric in turn, and notes who then runs.
// A fails at its turn with the index failAt.
func takeTurns(seed uint64, failAt int, metrics ...string) (order string, first int, err error) {
	side := func(name string) func(wait func(string) bool) error {
		return func(wait func(string) bool) error {
			for i, metric := range metrics {
				switch {
				case !wait(metric):
					order += "!"
					return errPartnerFailed
				case name == "A" && i == failAt:
					return io.ErrUnexpectedEOF
				case metric != untimed:
					order += name
				}
			}
			return nil
		}
	}
	first, err = alternate(rand.New(rand.NewPCG(seed, 0)), side("A"), side("B"))
	return order, first, err
}

func TestTheSidesAlternateAndACoinPicksWhoStartsEachMetric(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(200) {
		order, first, err := takeTurns(seed, -1, Fork, Fork, Fork, untimed, Diff, Diff, untimed)
		if err != nil || order[0] != "AB"[first] {
			t.Fatalf("the order is %s, and side %d is said to have begun (%v)", order, first, err)
		}
		seen[order]++
	}
	for _, order := range []string{"ABBAAB" + "ABBA", "ABBAAB" + "BAAB", "BAABBA" + "ABBA", "BAABBA" + "BAAB"} {
		if seen[order] < 25 || len(seen) != 4 {
			t.Fatalf("the orders are %v", seen)
		}
	}
}

func TestAMetricThatComesBackGoesOnAlternating(t *testing.T) {
	for seed := range uint64(20) {
		if order, _, _ := takeTurns(seed, -1, TreeStep, untimed, TreeRead, untimed, TreeStep); order[0] == order[4] {
			t.Fatalf("in %s, one side starts both steps", order)
		}
	}
}

func TestAFailureEndsTheOtherSideAndIsTheOneReported(t *testing.T) {
	for seed := range uint64(20) {
		order, _, err := takeTurns(seed, 1, Fork, Fork, Fork, Fork)
		if !errors.Is(err, io.ErrUnexpectedEOF) || !strings.HasSuffix(order, "!") || strings.Count(order, "B") > 2 {
			t.Fatalf("the order is %s, and the error %v", order, err)
		}
	}
}

func TestRoundsHoldEachCallOnce(t *testing.T) {
	for _, p := range []*player{{}, {partner: new(partner)}} {
		for _, workers := range []int{1, 3, 16} {
			for _, n := range []int{1, 2, 7, 100} {
				checkRounds(t, p, workers, n)
			}
		}
	}
}

func checkRounds(t *testing.T, p *player, workers, n int) {
	t.Helper()
	next, checked := 5, 0
	c := calls{first: next, end: next + n, check: func(context.Context, int) error { return nil }}
	for _, r := range (&trial{player: p, Scenario: Scenario{Cell: Cell{100, workers, 1}}}).rounds(c) {
		if r.first != next || p.partner != nil && r.end-r.first > workers {
			t.Errorf("%d calls by %d workers have the round %+v after call %d", n, workers, r, next)
		}
		if next = r.end; r.checked >= r.first && r.checked < r.end {
			checked++
		}
	}
	if next != c.end || checked == 0 || workers == 1 && checked != n {
		t.Errorf("%d calls by %d workers end at %d, with %d checked", n, workers, next, checked)
	}
}

func TestPhasesThatRunOnceAreRepeatedInFurtherTrials(t *testing.T) {
	config := Default()
	config.Operations, config.Repeats = Operations{opStandard, opGC}, 2
	var found [][]string
	for _, trial := range (Script{Config: config, Only: []string{Import, Fork, GCReclaimed, Diff}}).trials() {
		found = append(found, trial.Only)
	}
	if want := [][]string{{Import, Fork}, {Import}, {GC}, {GC}}; !reflect.DeepEqual(found, want) {
		t.Errorf("the trials are %v, want %v", found, want)
	}
}

func TestATreesSamplesAreSortedByLevel(t *testing.T) {
	tree := Tree{Fanout: 2, Depth: 3, Keep: 2, Writes: 1}
	steps := tree.byLevel(perNode, []float64{1, 1, 2, 2, 2, 2, 3, 3, 3, 3})
	discards := tree.byLevel(perDiscard, []float64{2, 2, 3, 3, 3, 3})
	if found := fmt.Sprint(steps, discards); found != "[[1 1] [2 2 2 2] [3 3 3 3]] [[] [2 2] [3 3 3 3]]" {
		t.Errorf("the levels are %s", found)
	}
}
