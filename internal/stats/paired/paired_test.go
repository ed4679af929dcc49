package paired

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/argonbench/argonbench/internal/stats"
)

func exponentials(logs ...float64) (values []float64) {
	for _, x := range logs {
		values = append(values, math.Exp(x))
	}
	return values
}

// Student's own example, the hours of sleep that ten patients gained from two
// drugs: a mean difference of 1.58, t = 4.0621, and a two-sided p of 0.002833.
func TestStudentsSleepData(t *testing.T) {
	a := exponentials(0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0)
	b := exponentials(1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4)
	slower, faster := Weigh(a, b).Estimate(), Weigh(b, a).Estimate()
	for name, pair := range map[string][2]float64{
		"mean": {math.Log(slower.Ratio), 1.58}, "low": {math.Log(slower.Low), 0.7001142}, "high": {math.Log(slower.High), 2.4598858},
		"p": {slower.P, 0.002833 / 2}, "p of the reverse": {faster.P, 1 - 0.002833/2}, "low of the reverse": {faster.Low, 1 / slower.High},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-6 {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestNoSpreadGivesFiniteFigures(t *testing.T) {
	ones, twos := []float64{1, 1}, []float64{2, 2}
	if got := Weigh(ones, ones).Estimate(); got != (Estimate{1, 1, 1, 0.5}) {
		t.Errorf("ties give %+v", got)
	}
	if got := Weigh(ones, twos).Estimate(); got != (Estimate{2, 2, 2, 0}) {
		t.Errorf("a constant doubling gives %+v", got)
	}
}

func TestJudge(t *testing.T) {
	for name, c := range map[string]struct {
		gated, blocks int
		ratio, spread float64
		want          Verdict
		needed        int
	}{
		"clearly slower":                {14, 20, 1.2, 0.05, Regressed, 20},
		"significant but small":         {14, 20, 1.03, 0.01, Passed, 20},
		"regressed comes before passed": {14, 20, 1.06, 0.01, Regressed, 20},
		"faster":                        {14, 20, 0.5, 0.3, Passed, 20},
		"significant alone":             {1, 20, 1.1, 0.2, Regressed, 20},
		"but not among fourteen":        {14, 20, 1.1, 0.2, Inconclusive, 36},
		"noisy":                         {14, 20, 1, 0.3, Inconclusive, 41},
		"hopeless":                      {14, 20, 1.04, 3, Inconclusive, 0},
		"nine blocks never regress":     {1, 9, 3, 0.01, NoVerdict, 10},
		"nine blocks never pass":        {1, 9, 1, 0.01, NoVerdict, 10},
	} {
		rule, evidence := Rule{c.gated, 1.05, 1.1}, Evidence{c.blocks, math.Log(c.ratio), c.spread}
		if got, needed := rule.Judge(evidence), rule.BlocksNeeded(evidence); got != c.want || needed != c.needed {
			t.Errorf("%s: %s, with %d blocks needed; want %s, %d", name, got, needed, c.want, c.needed)
		}
	}
}

func TestOverallIsTheWorst(t *testing.T) {
	for want, verdicts := range map[Verdict][]Verdict{
		Regressed: {Passed, Inconclusive, Regressed}, Inconclusive: {Passed, Inconclusive}, Passed: {Passed, Passed}, NoVerdict: nil,
	} {
		if got := Overall(verdicts); got != want {
			t.Errorf("%v give %s, want %s", verdicts, got, want)
		}
	}
}

func TestOrdersAreBalanced(t *testing.T) {
	for blocks := 2; blocks < 50; blocks++ {
		first := slices.DeleteFunc(BaseFirst(blocks, uint64(blocks), 0), func(base bool) bool { return !base })
		if len(first) != (blocks+1)/2 {
			t.Errorf("the base goes first in %d of %d blocks", len(first), blocks)
		}
	}
	if slices.Equal(BaseFirst(20, 1, 0), BaseFirst(20, 2, 0)) {
		t.Error("the seed has no effect")
	}
}

// Verify recomputes the order of every bundle, so a seed must keep its meaning.
func TestASeedsOrderNeverChanges(t *testing.T) {
	want := []bool{true, true, false, false, false, false, true, true, true, false}
	if got := BaseFirst(10, 1, 0); !slices.Equal(got, want) {
		t.Errorf("the order is %#v", got)
	}
}

// simulatedTrial is the median of 20 samples with a spread of 10% and a lag-one
// correlation of 0.5, in a run that is itself off by 3%.
func simulatedTrial(random *rand.Rand, level float64) float64 {
	const spread, correlation, betweenRuns = 0.10, 0.5, 0.03
	offset, noise := betweenRuns*random.NormFloat64(), random.NormFloat64()
	samples := make([]float64, 20)
	for i := range samples {
		samples[i] = level * math.Exp(offset+spread*noise)
		noise = correlation*noise + math.Sqrt(1-correlation*correlation)*random.NormFloat64()
	}
	return stats.Summarize(samples).P50
}

// simulate judges 14 pairs over 20 blocks, of which the first pair is slowed.
func simulate(random *rand.Rand, slowdown float64) (verdicts []Verdict) {
	rule := Rule{Gated: 14, Regress: 1.05, Pass: 1.10}
	for range rule.Gated {
		var base, subject []float64
		for range 20 {
			base, subject = append(base, simulatedTrial(random, 1)), append(subject, simulatedTrial(random, slowdown))
		}
		verdicts, slowdown = append(verdicts, rule.Judge(Weigh(base, subject))), 1
	}
	return verdicts
}

func TestFalseAlarmsAndPower(t *testing.T) {
	const comparisons = 500
	random := rand.New(rand.NewPCG(1, 2))
	var alarms, found float64
	for range comparisons {
		if Overall(simulate(random, 1)) == Regressed {
			alarms += 100.0 / comparisons
		}
		if simulate(random, 1.10)[0] == Regressed {
			found += 100.0 / comparisons
		}
	}
	t.Logf("false alarms %.1f%%, power %.1f%%", alarms, found)
	if alarms > 5 || found < 90 {
		t.Error("want at most 5% false alarms, and at least 90% power")
	}
}
