package workflow

import (
	"slices"
	"testing"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/compare"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite"
)

func TestABlockPlaysWhatWasAskedFor(t *testing.T) {
	c := DefaultContest()
	slot := compare.Slot{Case: c.Cases()[0], Number: 9}
	for _, want := range []struct {
		request        compare.Request
		metrics, forks int
	}{
		{compare.Request{Slot: slot, Only: []string{Fork}}, 1, 30},
		{compare.Request{Slot: slot, Only: []string{Fork, WriteAck}, Overtime: true}, 6, 60},
		{compare.Request{Slot: slot, Only: []string{Peak}}, 14, 30},
	} {
		if s := c.script(want.request); len(s.Metrics()) != want.metrics || s.Config.MetadataSamples != want.forks {
			t.Errorf("%+v plays %d metrics, with %d forks", want.request, len(s.Metrics()), s.Config.MetadataSamples)
		}
	}
}

func TestBlocksGoOnUntilABudgetHasItsSamples(t *testing.T) {
	c := DefaultContest()
	c.Budgets = []suite.Budget{suite.NewBudget(Fork+".p99", 100, c.Tables().Metrics)} // 368 samples, at 30 a block
	if short, enough := c.ShortOfSamples(c.Cases()[0], 12), c.ShortOfSamples(c.Cases()[0], 13); !slices.Equal(short, []string{Fork}) || enough != nil {
		t.Errorf("12 blocks lack %v, and 13 lack %v", short, enough)
	}
}

func TestPeakMemoryIsAFigureThatABudgetHolds(t *testing.T) {
	c := Smoke()
	c.Budgets = []suite.Budget{suite.NewBudget(Peak, 1000, c.Tables().Metrics)}
	if err := c.Validate(); err != nil {
		t.Fatal(err)
	}
	for peak, code := range map[int64]int{1000: 0, 1001: 3, 0: 4} {
		s := Scenario{Cell: c.Matrix()[0], PeakBytes: peak}
		for _, judged := range []Scenario{s, Pool(s.Cell, []Scenario{{PeakBytes: peak / 2}, s}, nil)} {
			var outline suite.Outline
			c.Judge(nil, []Scenario{judged}).Apply(&outline)
			if outline.ExitCode != code || len(s.Figures(nil)) != int(min(1, peak)) {
				t.Errorf("a peak of %d gives exit code %d, and the figures %v", peak, outline.ExitCode, s.Figures(nil))
			}
		}
	}
}

func TestAnEnginesFirstForkIsItsFirstAncestor(t *testing.T) {
	s := Scenario{FirstForkMS: 300, Samples: []Sample{{Operation: Fork, MS: 2}}}
	if got := s.Trial().Samples[compare.Pair{Metric: Fork, Figure: compare.First}.Name()]; !slices.Equal(got, []float64{300}) {
		t.Errorf("got %v", got)
	}
}

func TestATrialThatHasBecomeSilentlyWrongRegresses(t *testing.T) {
	header := &bundle.Header{Audit: &bundle.Audit{NewlyWrong: []bundle.Hazard{{ID: "field-order"}}}}
	if checks := DefaultContest().Checks(header, nil); len(checks) != 1 || checks[0].Verdict != paired.Regressed {
		t.Errorf("got %+v", checks)
	}
}

func TestWorkThatIsPutOffUntilAfterACallShowsAsCPUTime(t *testing.T) {
	c := DefaultContest()
	pair := compare.Pair{Case: c.Cases()[0], Metric: Fork}
	side := func(cpuMS float64) compare.Trial {
		s := Scenario{Samples: []Sample{{Operation: Fork, MS: 1}, {Operation: Fork, MS: 1}}, CPU: map[string]float64{Fork: cpuMS}}
		trial := s.Trial()
		trial.Record = s
		return trial
	}
	for verdict, warnings := range map[paired.Verdict]int{paired.Passed: 1, paired.Regressed: 0} {
		r := &compare.Result{Config: compare.Config{Options: compare.Default(), Contest: c}, Findings: []compare.Finding{{Pair: pair, Verdict: verdict}}}
		for n := range 12 {
			r.Blocks = append(r.Blocks, compare.Block{Slot: compare.Slot{Case: pair.Case, Number: n + 1}, Base: side(4), Subject: side(8)})
		}
		uses := CPUUses(r)
		if len(uses) != 1 || uses[0].baseMS != 2 || uses[0].subjectMS != 4 || len(cpuWarning(r, uses)) != warnings {
			t.Errorf("a call that has %s has the uses %+v, and the warning %v", verdict, uses, cpuWarning(r, uses))
		}
	}
}
