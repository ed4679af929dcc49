package workflow

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"testing"
)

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

func TestWorkersShareEachCallOnceAndStopAtAnError(t *testing.T) {
	workers := &trial{Scenario: Scenario{Cell: Cell{Workers: 4}}}
	made := make([]int, 10)
	err := workers.share(t.Context(), 3, 9, func(_ context.Context, i int) error {
		made[i]++
		return nil
	})
	if found := fmt.Sprint(made); err != nil || found != "[0 0 0 1 1 1 1 1 1 0]" {
		t.Errorf("the calls were made %s times (%v)", found, err)
	}

	refused := errors.New("refused")
	err = workers.share(t.Context(), 0, 100, func(ctx context.Context, i int) error {
		if i == 0 {
			return refused
		}
		<-ctx.Done()
		return ctx.Err()
	})
	if !errors.Is(err, refused) {
		t.Errorf("it ended with %v", err)
	}
}
