// Package paired judges a slowdown from blocks: pairs of trials, one of each
// side, taken back to back. The samples inside one trial are not independent,
// so only the trial's median is evidence.
package paired

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// alpha is the chance of a false alarm that a whole comparison allows, and
// the chance that an interval misses.
const alpha = 0.05

// An Estimate is a ratio of times, with what the blocks say of its precision.
type Estimate struct {
	Ratio float64 `json:"ratio"`
	// Low and High bound its 95% interval.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// P is the one-sided p-value against "no slower".
	P float64 `json:"p"`
}

// Evidence sums up the logarithms of the blocks' ratios.
type Evidence struct {
	blocks       int
	mean, spread float64
}

// Weigh takes each side's positive times, block by block, for two blocks or more.
func Weigh(base, subject []float64) Evidence {
	logs := make([]float64, len(base))
	for i := range logs {
		logs[i] = math.Log(subject[i]) - math.Log(base[i])
	}
	mean, spread := stat.MeanStdDev(logs, nil)
	return Evidence{len(logs), mean, spread}
}

// Estimate returns the ratio of subject to base, with its paired t interval.
func (e Evidence) Estimate() Estimate {
	t := distuv.StudentsT{Sigma: 1, Nu: float64(e.blocks - 1)}
	standardError := e.spread / math.Sqrt(float64(e.blocks))
	margin := t.Quantile(1-alpha/2) * standardError
	p := 0.5 // also where every block is a tie, and the statistic is 0/0
	if e.mean != 0 {
		p = t.Survival(e.mean / standardError)
	}
	return Estimate{Ratio: math.Exp(e.mean), Low: math.Exp(e.mean - margin), High: math.Exp(e.mean + margin), P: p}
}

// BaseFirst says for each block whether the base goes first. It does in half
// of them, rounded up, in places that the seed and the stream fix.
func BaseFirst(blocks int, seed, stream uint64) []bool {
	first := make([]bool, blocks)
	for i, place := range rand.New(rand.NewPCG(seed, stream)).Perm(blocks) {
		first[place] = i%2 == 0
	}
	return first
}
