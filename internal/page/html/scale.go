package html

import (
	"math"
	"slices"
)

// Values stay within these sizes so that an axis around them can neither overflow nor vanish.
const huge, tiny = 1e150, 1e-150

// drawable reports whether x has a place on a linear axis, which NaN and the infinities do not.
func drawable(x float64) bool { return math.Abs(x) <= huge }

// positive reports whether x has a place on a logarithmic axis.
func positive(x float64) bool { return x >= tiny && x <= huge }

// A scale places the values from low to high along an axis.
type scale struct {
	low, high float64
	log       bool
	ticks     []float64
}

func (s scale) place(x float64) percent {
	low, high := s.low, s.high
	if s.log {
		x, low, high = math.Log(x), math.Log(low), math.Log(high)
	}
	return percent(100 * (x - low) / (high - low))
}

// fromTop places x on a vertical axis, in SVG's direction.
func (s scale) fromTop(x float64) percent { return 100 - s.place(x) }

// valueScale is for what was measured. It is logarithmic if that is wanted and
// would hide no value; otherwise it is linear and includes zero.
func valueScale(values []float64, wantLog bool) scale {
	low, high := extent(values)
	if wantLog && positive(low) {
		return logScale(low, high)
	}
	return linearScale(min(low, 0), max(high, 0), 5)
}

// spanScale is for what was varied, and fits the values closely.
func spanScale(values []float64, wantLog bool) scale {
	low, high := extent(values)
	if wantLog && positive(low) {
		return logScale(low, high).trim(low, high)
	}
	return linearScale(low, high, 7).trim(low, high)
}

func extent(values []float64) (low, high float64) {
	if len(values) == 0 {
		return 0, 0
	}
	return slices.Min(values), slices.Max(values)
}

// indistinct reports whether two values are too close to be the ends of an axis.
func indistinct(low, high float64) bool { return high-low < max(tiny, math.Abs(high)*1e-12) }

// linearScale covers low to high with round ticks, at least 1/steps of that range apart.
func linearScale(low, high, steps float64) scale {
	if indistinct(low, high) {
		low, high = low-math.Abs(low)/2, high+max(math.Abs(high)/2, 1)
	}
	step := roundUp((high - low) / steps)
	var ticks []float64
	for i := int64(math.Floor(low / step)); i <= int64(math.Ceil(high/step)); i++ {
		ticks = append(ticks, float64(i)*step)
	}
	return scale{low: ticks[0], high: ticks[len(ticks)-1], ticks: ticks}
}

// roundUp returns the least of 1, 2, 5, 10, 20 and their like that is not below x.
func roundUp(x float64) float64 {
	decade := math.Pow10(int(math.Floor(math.Log10(x))))
	for _, digit := range []float64{1, 2, 5} {
		if x <= digit*decade {
			return digit * decade
		}
	}
	return 10 * decade
}

// logScale covers low to high with round ticks, which thin out as the decades grow.
func logScale(low, high float64) scale {
	if indistinct(low, high) {
		low, high = low/2, high*2
	}
	decades := math.Log10(high) - math.Log10(low)
	digits := []float64{1}
	if decades <= 1.7 {
		digits = []float64{1, 2, 5}
	} else if decades <= 2.5 {
		digits = []float64{1, 3}
	}
	stride := max(1, int(math.Ceil(decades/6)))
	var ticks []float64
	for power := (int(math.Log10(low))/stride - 2) * stride; ; power += stride {
		for _, digit := range digits {
			tick := digit * math.Pow10(power)
			if tick <= low {
				ticks = nil
			}
			if ticks = append(ticks, tick); tick >= high {
				return scale{low: ticks[0], high: tick, log: true, ticks: ticks}
			}
		}
	}
}

// trim narrows the scale to low and high, unless that would leave fewer than two ticks.
func (s scale) trim(low, high float64) scale {
	inside := slices.DeleteFunc(slices.Clone(s.ticks), func(tick float64) bool { return tick < low || tick > high })
	if len(inside) < 2 {
		return s
	}
	return scale{low, high, s.log, inside}
}
