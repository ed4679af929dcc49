package paired

import (
	"math"
	"math/rand/v2"
	"testing"
)

var fourteen = Rule{Shares: 14, Least: LeastBlocks, Regress: 1.05, Pass: 1.10}

// follow adds blocks that lie by turns above and below a ratio, until they decide.
func follow(ratio, spread float64) *Sequence {
	s := fourteen.Sequence()
	for i := 0; i < 200 && !s.Settled(); i++ {
		s.Add(math.Log(ratio) + spread*float64(1-2*(i%2)))
	}
	return s
}

func TestASequenceStopsWhenItKnows(t *testing.T) {
	for name, c := range map[string]struct {
		ratio, spread float64
		want          Verdict
		blocks        int
	}{
		"the same":                 {1, 0.02, Passed, 10},
		"faster":                   {0.5, 0.1, Passed, 10},
		"twice as slow":            {2, 0.02, Regressed, 12},
		"within the slack":         {1.015, 0.001, Passed, 10},
		"between the rule's sizes": {1.07, 0.005, Regressed, 15},
		"hopeless":                 {1.05, 3, Inconclusive, 200},
	} {
		if s := follow(c.ratio, c.spread); s.Verdict() != c.want || s.Blocks() != c.blocks {
			t.Errorf("%s: %s after %d blocks, want %s after %d", name, s.Verdict(), s.Blocks(), c.want, c.blocks)
		}
	}
}

func TestNineBlocksDecideNothingAndASettledVerdictStays(t *testing.T) {
	s := fourteen.Sequence()
	for range LeastBlocks - 1 {
		s.Add(0)
	}
	if s.Verdict() != NoVerdict || s.Settled() {
		t.Errorf("nine ties give %s", s.Verdict())
	}
	s.Add(0)
	s.Add(5)
	if s.Verdict() != Passed || s.Blocks() != LeastBlocks {
		t.Errorf("ten ties and a later block give %s on %d blocks", s.Verdict(), s.Blocks())
	}
}

func TestTheIntervalAgreesWithTheVerdict(t *testing.T) {
	for _, spread := range []float64{0.01, 0.1, 0.2} {
		if e := follow(1, spread).Estimate(); e.High > fourteen.Pass || e.Low > 1 || e.High < 1 || e.P < 0.05 {
			t.Errorf("a pass with a spread of %v has %+v", spread, e)
		}
		if e := follow(1.2, spread).Estimate(); e.Low < 1.02 || e.Low > 1.2 || e.High < 1.2 || e.P > 0.001 {
			t.Errorf("a regression with a spread of %v has %+v", spread, e)
		}
	}
}

// Each side is half as slow again in half of its blocks, as a loop is that crosses a cache line in half of its link orders.
func TestLumpyBetsDecideWhatTheUsualOnesCannot(t *testing.T) {
	share := func(lumpy bool, ratio float64, want Verdict) (percent int) {
		random := rand.New(rand.NewPCG(1, 2))
		for range 100 {
			s := Rule{Shares: 25, Least: SoonestPass, Regress: 1.05, Pass: 1.10, Lumpy: lumpy}.Sequence()
			for s.Blocks() < 200 && !s.Settled() {
				s.Add(math.Log(ratio) + 0.45*float64(random.IntN(2)-random.IntN(2)) + 0.02*random.NormFloat64())
			}
			if s.Verdict() == want {
				percent++
			}
		}
		return percent
	}
	if usual, lumpy := share(false, 1.1, Regressed), share(true, 1.1, Regressed); usual > 50 || lumpy < 90 {
		t.Errorf("10%% is found in %d of 100 by the usual bets, and in %d by the lumpy ones", usual, lumpy)
	}
	if passed, alarms := share(true, 1, Passed), share(true, 1.02, Regressed); passed < 97 || alarms > 0 {
		t.Errorf("no change passes in %d of 100, and a change within the slack raises %d alarms", passed, alarms)
	}
}
