// Package stats summarizes samples.
package stats

import (
	"math"
	"slices"
	"time"
)

// A Summary describes samples of a duration by nearest-rank percentiles.
type Summary struct {
	N   int     `json:"n"`
	Min float64 `json:"min_ms"`
	P50 float64 `json:"p50_ms"`
	P95 float64 `json:"p95_ms"`
	P99 float64 `json:"p99_ms"`
	Max float64 `json:"max_ms"`
}

// Summarize summarizes samples in milliseconds. It leaves them in their order.
func Summarize(ms []float64) Summary {
	if len(ms) == 0 {
		return Summary{}
	}
	sorted := slices.Sorted(slices.Values(ms))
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
