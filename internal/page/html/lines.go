package html

import (
	"fmt"
	"math"
	"slices"

	"github.com/argonbench/argonbench/internal/page"
)

const (
	fewSettings = 10 // up to this many X values are the ticks themselves
	fewPoints   = 40 // up to this many points of a series each get a marker
	signposts   = 8  // markers along a longer series, to tell it from the others
)

type lines struct {
	Title          string
	X, Y           axis
	Scatter        bool
	Traces         []trace
	Events         events
	Count, Omitted int
}

// A trace is a series as it is drawn.
type trace struct {
	Name      string
	Style     style
	Dense     bool
	Path      string
	Intervals string // a path too
	Markers   []marker
}

type marker struct {
	spot
	Tip string
}

// A plane is the two scales of a plot.
type plane struct{ x, y scale }

func layOutLines(c page.Lines) lines {
	chart := lines{Title: c.Title, Scatter: c.Scatter}
	var xs, ys []float64
	for _, series := range c.Series {
		for _, point := range series.Points {
			if missing(point) {
				chart.Omitted++
			} else {
				xs, ys = append(xs, point.X), append(ys, point.Y)
			}
		}
		for _, interval := range series.Intervals {
			if !undrawable(interval) {
				ys = append(ys, interval.Low, interval.High)
			}
		}
	}
	marks := slices.DeleteFunc(slices.Clone(c.Marks), func(m page.Mark) bool { return !drawable(m.X) })
	p := plane{settingScale(xs, marks, c.LogX), valueScale(ys, c.LogY)}
	for i, series := range c.Series {
		t := trace{Name: series.Name, Style: style(i), Dense: len(series.Points) > fewPoints, Path: p.path(series.Points, c.Scatter)}
		if t.Intervals = p.strokes(series.Intervals); !t.Dense || len(c.Series) > 1 {
			t.Markers = p.markers(series, i)
		}
		chart.Traces = append(chart.Traces, t)
	}
	chart.X, chart.Y = horizontalAxis(c.XLabel, p.x), verticalAxis(c.YLabel, p.y)
	if len(c.Ticks) > 0 {
		var named labels
		for _, tick := range c.Ticks {
			named = append(named, label{At: p.x.place(tick.X), Text: tick.Label})
		}
		chart.X.Ticks = named.spread(3)
	}
	chart.Events, chart.Count = layOutEvents(marks, p.x), len(xs)
	return chart
}

// Wide reports whether the chart has the detail to fill a row.
func (c lines) Wide() bool {
	return len(c.Events.Flags) > 0 || slices.ContainsFunc(c.Traces, func(t trace) bool { return t.Dense })
}

func missing(p page.Point) bool { return !drawable(p.X) || !drawable(p.Y) }

// settingScale spans the X values and the marks. If the values are few and short, they are its ticks.
func settingScale(xs []float64, marks []page.Mark, wantLog bool) scale {
	settings := slices.Compact(slices.Sorted(slices.Values(xs)))
	all := slices.Clone(settings)
	for _, mark := range marks {
		all = append(all, mark.X)
	}
	s := spanScale(all, wantLog)
	if len(settings) > fewSettings || len(marks) > 0 || slices.ContainsFunc(settings, unwieldy) {
		return s
	}
	if low, high := extent(settings); !indistinct(low, high) {
		s.low, s.high = low, high
	}
	s.ticks = settings
	return s
}

// unwieldy reports whether x has more digits than a setting would, as a measured time does.
func unwieldy(x float64) bool { return x != math.Trunc(x) && len(exact(x)) > 6 }

func (p plane) spot(point page.Point) spot { return spot{p.x.place(point.X), p.y.fromTop(point.Y)} }

// path leaves a gap at a missing point: a line across it would invent values.
func (p plane) path(points []page.Point, scatter bool) string {
	var path []byte
	var run []spot
	for _, point := range points {
		if !missing(point) {
			run = append(run, p.spot(point))
		} else if !scatter {
			path, run = append(path, linePath(run)...), nil
		}
	}
	if scatter {
		return dotPath(run)
	}
	return string(path) + linePath(run)
}

// markers marks every point of a short series, and a few of a long one, out of step with its neighbours.
func (p plane) markers(series page.Series, position int) []marker {
	first, step := 0, 1
	if len(series.Points) > fewPoints {
		step = len(series.Points) / signposts
		first = step * (4*position + 2) / len(shapes) % step
	}
	var markers []marker
	for i := first; i < len(series.Points); i += step {
		if point := series.Points[i]; !missing(point) {
			markers = append(markers, marker{p.spot(point), fmt.Sprintf("%s at %s", rounded(point.Y), exact(point.X))})
		}
	}
	return markers
}

func undrawable(i page.Interval) bool { return !drawable(i.X) || !drawable(i.Low) || !drawable(i.High) }

// strokes draws each interval as an upright stroke.
func (p plane) strokes(intervals []page.Interval) string {
	var path []byte
	for _, i := range slices.DeleteFunc(slices.Clone(intervals), undrawable) {
		low, high := p.spot(page.Point{X: i.X, Y: i.Low}).pixel(), p.spot(page.Point{X: i.X, Y: i.High}).pixel()
		path = fmt.Appendf(path, "M%d %dV%d", low.x, low.y, high.y)
	}
	return string(path)
}
