package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Trend reports whether samples rise or fall with their order, so that their median
// depends on how many were taken. It returns the last third's median over the first third's.
// The change must be both large, and too steady for chance.
func Trend(samples []float64) (ratio float64, trends bool) {
	const (
		leastSamples = 12
		leastChange  = 1.3
		// Spearman's correlation of samples in a random order passes this once in a thousand.
		leastZ = 3.3
	)
	n := len(samples)
	if n < leastSamples {
		return 1, false
	}
	ratio = Median(samples[n-n/3:]) / Median(samples[:n/3])
	ranks, places := make([]float64, n), make([]float64, n)
	for i := range ranks {
		ranks[i], places[i] = float64(i), float64(i)
	}
	slices.SortFunc(places, func(a, b float64) int { return cmp.Compare(samples[int(a)], samples[int(b)]) })
	z := math.Abs(stat.Correlation(ranks, places, nil)) * math.Sqrt(float64(n-1))
	return ratio, z > leastZ && max(ratio, 1/ratio) > leastChange
}
