package html

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Labels are kept apart on the narrowest plot, a phone's, and so on every other. In pixels:
const narrowestPlot, characterWidth, labelGap = 260, 7, 4

// A label stands at a place on an axis. Along a horizontal axis, one that would
// touch another moves to the next lane.
type label struct {
	At   percent
	Text string
	Lane int
}

type labels []label

// Width returns the length of the longest label, in characters.
func (all labels) Width() int {
	width := 0
	for _, l := range all {
		width = max(width, utf8.RuneCountInString(l.Text))
	}
	return width
}

// Lanes returns the number of lanes in use.
func (all labels) Lanes() int {
	lanes := 0
	for _, l := range all {
		lanes = max(lanes, l.Lane+1)
	}
	return lanes
}

// spread puts each label, from left to right, in the first lane that has room.
// One that fits in no lane loses its text.
func (all labels) spread(lanes int) labels {
	spread := slices.Clone(all)
	ends := slices.Repeat([]percent{-1000}, lanes)
	for i, l := range spread {
		half := percent(utf8.RuneCountInString(l.Text)*characterWidth+labelGap) / 2 / narrowestPlot * 100
		lane := slices.IndexFunc(ends, func(end percent) bool { return end <= l.At-half })
		if lane < 0 {
			spread[i].Text = ""
			continue
		}
		spread[i].Lane, ends[lane] = lane, l.At+half
	}
	return spread
}

// An axis is a scale as it is drawn.
type axis struct {
	Title string
	Ticks labels
}

func horizontalAxis(title string, s scale) axis {
	a := newAxis(title, s, s.place)
	a.Ticks = a.Ticks.spread(3)
	return a
}

func verticalAxis(title string, s scale) axis { return newAxis(title, s, s.fromTop) }

func newAxis(title string, s scale, place func(float64) percent) axis {
	if s.log {
		title = strings.TrimPrefix(title+", log scale", ", ")
	}
	a := axis{Title: title}
	for _, tick := range s.ticks {
		a.Ticks = append(a.Ticks, label{At: place(tick), Text: exact(tick)})
	}
	return a
}
