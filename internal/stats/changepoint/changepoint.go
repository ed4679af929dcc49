// Package changepoint finds lasting steps in a series of noisy values.
//
// It cuts the series into level stretches by least squares, and then keeps only the cuts
// that a t test upholds. Go's libraries do the first part alone, with no bound on false alarms.
package changepoint

import (
	"math"
	"slices"

	"github.com/argonbench/argonbench/internal/stats"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// LeastValues is the shortest series whose noise can be told from a step.
	LeastValues = 10
	// shortest is the fewest values that make a level. Fewer are a spike.
	shortest = 3
	// falseAlarms is the chance that flat series with independent noise show any step.
	falseAlarms = 0.01
)

// A Step lies between the values at At-1 and At.
type Step struct {
	At int
	// Before and After are the lengths of the level stretches on its two sides.
	Before, After int
	// Size is the later level less the earlier. Margin is half of its 95% interval.
	Size, Margin float64

	p float64
}

// Find returns the steps of at least a size. searched is the number of series that
// are searched together, and that share the chance of a false alarm.
func Find(values []float64, least float64, searched int) []Step {
	if len(values) < LeastValues {
		return nil
	}
	noise := noiseOf(values)
	s := newSums(tame(values, 2.5*noise))
	cuts := s.partition(2 * noise * noise * math.Log(float64(len(values))))
	limit := falseAlarms / float64(searched*len(values)) // each place was a chance to be wrong
	for {
		s.settle(cuts)
		var steps []Step
		weakest := -1
		for i := 1; i < len(cuts)-1; i++ {
			step := s.step(cuts[i-1], cuts[i], cuts[i+1], noise)
			if steps = append(steps, step); (step.p > limit || math.Abs(step.Size) < least) && (weakest < 0 || step.p > steps[weakest].p) {
				weakest = i - 1
			}
		}
		if weakest < 0 {
			return steps
		}
		cuts = slices.Delete(cuts, weakest+1, weakest+2)
	}
}

// noiseOf estimates the standard deviation from the gaps between neighbours, which a step hardly touches.
func noiseOf(values []float64) float64 {
	const medianGap = 0.954 // of standard normal values
	gaps := make([]float64, len(values)-1)
	for i := range gaps {
		gaps[i] = math.Abs(values[i+1] - values[i])
	}
	return max(stats.Median(gaps)/medianGap, 1e-4)
}

// tame pulls each value to within reach of the median of the five round it.
// That flattens a spike of one or two values, and leaves a step as it is.
func tame(values []float64, reach float64) []float64 {
	const window = 2*shortest - 1
	tamed := make([]float64, len(values))
	for i, value := range values {
		from := min(max(i-window/2, 0), len(values)-window)
		median := stats.Median(values[from : from+window])
		tamed[i] = min(max(value, median-reach), median+reach)
	}
	return tamed
}

// sums holds the running totals of the values and of their squares.
type sums struct{ values, squares []float64 }

func newSums(values []float64) sums {
	s := sums{make([]float64, len(values)+1), make([]float64, len(values)+1)}
	for i, value := range values {
		s.values[i+1], s.squares[i+1] = s.values[i]+value, s.squares[i]+value*value
	}
	return s
}

func (s sums) mean(from, to int) float64 { return (s.values[to] - s.values[from]) / float64(to-from) }

// scatter is the sum of the squared distances from a stretch's mean.
func (s sums) scatter(from, to int) float64 {
	return s.squares[to] - s.squares[from] - s.mean(from, to)*(s.values[to]-s.values[from])
}

// partition returns the cuts, with both ends, that leave the least scatter if each costs a penalty.
func (s sums) partition(penalty float64) []int {
	n := len(s.values) - 1
	cost, previous := slices.Repeat([]float64{math.Inf(1)}, n+1), make([]int, n+1)
	cost[0] = 0
	for to := shortest; to <= n; to++ {
		for from := 0; from <= to-shortest; from++ {
			if total := cost[from] + s.scatter(from, to) + penalty; total < cost[to] {
				cost[to], previous[to] = total, from
			}
		}
	}
	cuts := []int{n}
	for cuts[0] > 0 {
		cuts = slices.Insert(cuts, 0, previous[cuts[0]])
	}
	return cuts
}

// settle moves each cut to the best place between its neighbours, which may have changed.
func (s sums) settle(cuts []int) {
	for i := 1; i < len(cuts)-1; i++ {
		from, to := cuts[i-1], cuts[i+1]
		left := func(at int) float64 { return s.scatter(from, at) + s.scatter(at, to) }
		for at := from + shortest; at <= to-shortest; at++ {
			if left(at) < left(cuts[i]) {
				cuts[i] = at
			}
		}
	}
}

// step tests the two stretches at a cut. They were chosen for being level, so their
// own scatter may be too small, and the series' noise is the least that is assumed.
func (s sums) step(from, at, to int, noise float64) Step {
	step := Step{At: at, Before: at - from, After: to - at, Size: s.mean(at, to) - s.mean(from, at)}
	variance := max((s.scatter(from, at)+s.scatter(at, to))/float64(to-from-2), noise*noise)
	standardError := math.Sqrt(variance/float64(step.Before) + variance/float64(step.After))
	t := distuv.StudentsT{Sigma: 1, Nu: float64(to - from - 2)}
	step.Margin, step.p = t.Quantile(0.975)*standardError, 2*t.CDF(-math.Abs(step.Size)/standardError)
	return step
}
