// Package stats summarizes samples.
package stats

import (
	"math"
	"slices"
	"time"
)

// Summarize summarizes samples. It leaves them in their order.
func Summarize(samples []float64) Summary {
	if len(samples) == 0 {
		return Summary{}
	}
	sorted := slices.Sorted(slices.Values(samples))
	return Summary{
		N:   len(sorted),
		Min: sorted[0],
		P50: nearestRank(sorted, 50),
		P95: nearestRank(sorted, 95),
		P99: nearestRank(sorted, 99),
		Max: sorted[len(sorted)-1],
	}
}

// nearestRank is sorted[ceil(p·n)-1], in integers so that rounding cannot move a rank.
func nearestRank(sorted []float64, percent int) float64 {
	return sorted[(percent*len(sorted)+99)/100-1]
}

// Bounds reports whether n samples give a distribution-free 95% confidence
// interval for a percentile of 50 or more: whether the true value lies above
// every sample with a chance of 2.5% at most.
func Bounds(n, percent int) bool {
	return math.Pow(float64(percent)/100, float64(n)) <= 0.025
}

// Median returns the middle value, or the mean of the middle two; 0 for none.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Milliseconds converts a duration, keeping its fraction.
func Milliseconds(d time.Duration) float64 {
	return float64(d) / float64(time.Millisecond)
}
