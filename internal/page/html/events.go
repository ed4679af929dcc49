package html

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/argonbench/argonbench/internal/page"
)

// events are a chart's marks. Their labels would collide above the plot, so a
// sign stands there, and a legend gives each sign's label once.
type events struct {
	Flags labels
	Kinds []eventKind
}

type eventKind struct {
	Sign, Label string
	Count       int
}

func layOutEvents(marks []page.Mark, x scale) events {
	marks = slices.SortedStableFunc(slices.Values(marks), func(a, b page.Mark) int { return cmp.Compare(a.X, b.X) })
	var e events
	kindOf := map[string]int{}
	for _, mark := range marks {
		if _, known := kindOf[mark.Label]; !known {
			kindOf[mark.Label] = len(e.Kinds)
			e.Kinds = append(e.Kinds, eventKind{Label: mark.Label})
		}
		e.Kinds[kindOf[mark.Label]].Count++
	}
	for i := range e.Kinds {
		e.Kinds[i].Sign = sign(i, len(e.Kinds))
	}
	for _, mark := range marks {
		e.Flags = append(e.Flags, label{At: x.place(mark.X), Text: e.Kinds[kindOf[mark.Label]].Sign})
	}
	e.Flags = e.Flags.spread(4)
	return e
}

// sign is a symbol while there are enough of them, then a letter, then a number.
func sign(kind, kinds int) string {
	for _, signs := range [][]rune{[]rune("▼◇●□"), []rune("ABCDEFGHIJKLMNOPQRSTUVWXYZ")} {
		if kinds <= len(signs) {
			return string(signs[kind])
		}
	}
	return strconv.Itoa(kind + 1)
}
