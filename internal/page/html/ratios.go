package html

import (
	"fmt"
	"math"
	"slices"

	"github.com/argonbench/argonbench/internal/page"
)

// ratios are a forest plot.
type ratios struct {
	Title  string
	X      axis
	One    percent
	Limits []limit
	Rows   []ratio
}

type limit struct {
	At           percent
	Label, Value string
}

type ratio struct {
	Label, Estimate, Interval string
	Tone                      page.Tone
	Drawn                     bool
	At, From, To              percent
	OpenBelow, OpenAbove      bool // the interval runs off the axis, to zero or to infinity
}

func layOutRatios(c page.Ratios) ratios {
	s := ratioScale(c)
	chart := ratios{Title: c.Title, X: horizontalAxis("ratio", s), One: s.place(1)}
	for _, mark := range c.Limits {
		if positive(mark.X) {
			chart.Limits = append(chart.Limits, limit{s.place(mark.X), mark.Label, ratioText(mark.X)})
		}
	}
	for _, row := range c.Rows {
		chart.Rows = append(chart.Rows, newRatio(s, row))
	}
	return chart
}

// Open reports whether any interval runs off the axis.
func (c ratios) Open() bool {
	return slices.ContainsFunc(c.Rows, func(r ratio) bool { return r.OpenBelow || r.OpenAbove })
}

type toneKey struct {
	Tone    page.Tone
	Meaning string
}

// Tones explains the signs that the rows have.
func (c ratios) Tones() []toneKey {
	keys := []toneKey{{page.Good, "passed"}, {page.Warning, "undecided"}, {page.Bad, "regressed"}}
	return slices.DeleteFunc(keys, func(key toneKey) bool {
		return !slices.ContainsFunc(c.Rows, func(r ratio) bool { return r.Tone == key.Tone })
	})
}

// ratioScale holds every figure with a margin, and at least 10% on each side of 1.
func ratioScale(c page.Ratios) scale {
	low, high := 0.9, 1.1
	include := func(values ...float64) {
		for _, x := range values {
			if positive(x) {
				low, high = min(low, x), max(high, x)
			}
		}
	}
	for _, row := range c.Rows {
		include(row.Estimate, row.Low, row.High)
	}
	for _, mark := range c.Limits {
		include(mark.X)
	}
	margin := min(math.Pow(high/low, 0.04), 2)
	low, high = low/margin, high*margin
	if high/low > 5 {
		return logScale(low, high).trim(low, high)
	}
	// So near to 1, the ticks of a logarithmic axis are too few.
	return scale{low, high, true, linearScale(low, high, 6).trim(low, high).ticks}
}

func newRatio(s scale, row page.Ratio) ratio {
	r := ratio{Label: row.Label, Estimate: ratioText(row.Estimate), Tone: row.Tone, Drawn: positive(row.Estimate)}
	if r.Drawn {
		r.At = s.place(row.Estimate)
	}
	if row.Low < row.High {
		r.Interval = ratioText(row.Low) + " to " + ratioText(row.High)
		r.OpenBelow, r.OpenAbove = row.Low < s.low, row.High > s.high
		r.From, r.To = s.place(min(max(row.Low, s.low), s.high)), s.place(min(max(row.High, s.low), s.high))
	}
	return r
}

// ratioText has a digit more than other values near 1, where 1.049 and 1.051 differ in verdict.
func ratioText(x float64) string {
	switch {
	case math.IsNaN(x):
		return "no value"
	case math.IsInf(x, 1):
		return "∞"
	case x >= 0.1 && x < 10:
		return fmt.Sprintf("%.3f", x)
	}
	return rounded(x)
}
