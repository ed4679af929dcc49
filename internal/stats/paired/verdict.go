package paired

import "slices"

const (
	// LeastBlocks is the fewest that give a verdict.
	LeastBlocks = 10
	// MostBlocks is the most that a comparison takes.
	MostBlocks = 1000
)

// A Verdict is what the evidence allows one to say.
type Verdict string

// The verdicts.
const (
	Regressed    Verdict = "regressed"
	Passed       Verdict = "passed"
	Inconclusive Verdict = "inconclusive"
	NoVerdict    Verdict = "no verdict"
)

// A Rule is fixed before anything is measured.
type Rule struct {
	// Gated is how many estimates are judged together, and share the chance of a false alarm.
	Gated int
	// Regress is the least ratio that counts as a regression, and Pass the
	// one below which an interval must end.
	Regress, Pass float64
}

// Significance is the p-value below which a slowdown is believed.
func (r Rule) Significance() float64 { return alpha / float64(r.Gated) }

// Judge gives the verdict on one gated estimate.
func (r Rule) Judge(e Evidence) Verdict {
	switch estimate := e.Estimate(); {
	case e.blocks < LeastBlocks:
		return NoVerdict
	case estimate.P < r.Significance() && estimate.Ratio >= r.Regress:
		return Regressed
	case estimate.High < r.Pass:
		return Passed
	}
	return Inconclusive
}

// BlocksNeeded is how many blocks would decide, if they had this same ratio and
// spread; 0 if MostBlocks would not.
func (r Rule) BlocksNeeded(e Evidence) int {
	for e.blocks = max(e.blocks, LeastBlocks); e.blocks <= MostBlocks; e.blocks++ {
		if r.Judge(e) != Inconclusive {
			return e.blocks
		}
	}
	return 0
}

// Overall is the worst of the verdicts. To have judged nothing is no pass.
func Overall(verdicts []Verdict) Verdict {
	for _, worst := range []Verdict{Regressed, NoVerdict, Inconclusive, Passed} {
		if slices.Contains(verdicts, worst) {
			return worst
		}
	}
	return NoVerdict
}
