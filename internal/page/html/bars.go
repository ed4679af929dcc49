package html

import (
	"math"

	"github.com/argonbench/argonbench/internal/page"
)

// bars are horizontal, each between its name and its value, so they need neither legend nor axis.
type bars struct {
	Title, Unit string
	Groups      []barGroup
	Zero        percent
	ValueWidth  int // in characters
}

type barGroup struct {
	Label string
	Bars  []bar
}

type bar struct {
	Name, Value   string
	Style         style
	Start, Length percent
}

func layOutBars(c page.Bars) bars {
	s := barScale(c.Groups)
	chart := bars{Title: c.Title, Unit: c.Unit, Zero: s.place(0)}
	for _, g := range c.Groups {
		var group barGroup
		for i, value := range g.Values {
			b := newBar(s, value, style(i))
			if len(c.Series) < 2 {
				b.Name = g.Label
			} else if i < len(c.Series) {
				group.Label, b.Name = g.Label, c.Series[i]
			}
			group.Bars = append(group.Bars, b)
			chart.ValueWidth = max(chart.ValueWidth, len(b.Value))
		}
		chart.Groups = append(chart.Groups, group)
	}
	return chart
}

// barScale always includes zero.
func barScale(groups []page.BarGroup) scale {
	var s scale
	for _, group := range groups {
		for _, value := range group.Values {
			if drawable(value) {
				s.low, s.high = min(s.low, value), max(s.high, value)
			}
		}
	}
	if s.low == s.high {
		s.high = 1
	}
	return s
}

func newBar(s scale, value float64, look style) bar {
	b := bar{Value: rounded(value), Style: look, Start: s.place(0)}
	if drawable(value) {
		b.Start = s.place(min(value, 0))
		b.Length = s.place(max(value, 0)) - b.Start
	} else if math.IsNaN(value) {
		b.Value = "no value"
	}
	return b
}
