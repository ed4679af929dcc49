package paired

import (
	"math"
	"slices"
	"testing"

	"github.com/argonbench/argonbench/internal/stats"

	"gonum.org/v1/gonum/floats"
)

// Student's own example, the hours of sleep that ten patients gained from two
// drugs: a mean difference of 1.58, t = 4.0621, and a two-sided p of 0.002833.
func TestStudentsSleepData(t *testing.T) {
	gains := []float64{1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4}
	losses := slices.Clone(gains)
	floats.Scale(-1, losses)
	slower, faster := Weigh(gains).Estimate(), Weigh(losses).Estimate()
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
	if got := Weigh([]float64{0, 0}).Estimate(); got != (Estimate{stats.Exactly(1), 0.5}) {
		t.Errorf("ties give %+v", got)
	}
	if got := Weigh([]float64{math.Ln2, math.Ln2}).Estimate(); got != (Estimate{stats.Exactly(2), 0}) {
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
		rule, evidence := Rule{Shares: float64(c.gated), Least: LeastBlocks, Regress: 1.05, Pass: 1.1}, Fixed{c.blocks, math.Log(c.ratio), c.spread}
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

func TestLogRatioTrimsAStall(t *testing.T) {
	base, subject := []float64{1, 2, 4, 8, 900}, []float64{2, 4, 8, 16, 32}
	if got := LogRatio(base, subject); math.Abs(got-math.Ln2) > 1e-12 {
		t.Errorf("a doubling with one stall of the base gives %v", math.Exp(got))
	}
	if got := LogRatio([]float64{0}, []float64{0}); got != 0 {
		t.Errorf("two zeros give %v", got)
	}
}
