// Package paired judges a slowdown from blocks, in each of which both sides were measured.
// The samples inside a block are not independent, so a block gives one value as evidence:
// the logarithm of the ratio between the sides.
package paired

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/argonbench/argonbench/internal/stats"
)

const (
	// LeastBlocks is the fewest that give a verdict by the fixed test.
	LeastBlocks = 10
	// SoonestPass is the fewest with which the sequential test can pass anything, at the usual sizes.
	SoonestPass = 7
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

// Overall is the worst of the verdicts. To have judged nothing is no pass.
func Overall(verdicts []Verdict) Verdict {
	for _, worst := range []Verdict{Regressed, NoVerdict, Inconclusive, Passed} {
		if slices.Contains(verdicts, worst) {
			return worst
		}
	}
	return NoVerdict
}

// ExitCode is the exit code of a command that ends in this verdict.
func (v Verdict) ExitCode() int {
	switch v {
	case Passed:
		return 0
	case Regressed:
		return 3
	}
	return 4
}

// A Rule is fixed before anything is measured.
type Rule struct {
	// Shares is into how many parts the chance of a false alarm is cut. An estimate has one of them.
	Shares float64
	// Least is the fewest blocks of a sequence that give a verdict.
	Least int
	// Regress is the least ratio that counts as a regression. Pass is the ratio that a pass rules out.
	Regress, Pass float64
	// Lumpy says that a side may be much slower in some blocks than in others, by chance. It changes
	// how soon a sequence decides, and not the bounds on its errors.
	Lumpy bool
}

// An Estimate is a ratio, with what the blocks say of its precision.
type Estimate struct {
	stats.Change
	// P is the one-sided p-value against "no slower".
	P float64 `json:"p"`
}

// LogRatio returns a block's value, from samples that were taken in pairs: the mean of the
// logarithms of their ratios, without the lowest and the highest fifth.
func LogRatio(base, subject []float64) float64 {
	// This stands in for a figure of zero, which has no logarithm.
	const least = 1e-6
	logs := make([]float64, len(base))
	for i := range logs {
		logs[i] = math.Log(max(subject[i], least)) - math.Log(max(base[i], least))
	}
	slices.Sort(logs)
	trim := len(logs) / 5
	return stat.Mean(logs[trim:len(logs)-trim], nil)
}
