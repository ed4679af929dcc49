package html

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A spot is a point's place in a plot, from its top left corner.
type spot struct{ X, Y percent }

// A pixel is a spot in the 1000 by 1000 box that paths are drawn in.
type pixel struct{ x, y int }

func (s spot) pixel() pixel {
	return pixel{int(math.Round(float64(s.X) * 10)), int(math.Round(float64(s.Y) * 10))}
}

// linePath joins the spots. It begins with a dot, so that a lone spot shows.
func linePath(spots []spot) string {
	var path strings.Builder
	for i, p := range thin(spots) {
		if i == 0 {
			fmt.Fprintf(&path, "M%d %dh.1L", p.x, p.y)
		}
		fmt.Fprintf(&path, "%d %d ", p.x, p.y)
	}
	return path.String()
}

// thin keeps the first, highest, lowest and last pixel of each column. A line
// through those covers what a line through all would, so no spike is lost.
func thin(spots []spot) []pixel {
	var kept, column []pixel
	for i, s := range spots {
		column = append(column, s.pixel())
		if i+1 < len(spots) && spots[i+1].pixel().x == column[0].x {
			continue
		}
		byHeight := func(a, b pixel) int { return cmp.Compare(a.y, b.y) }
		kept = append(kept, column[0], slices.MinFunc(column, byHeight), slices.MaxFunc(column, byHeight), s.pixel())
		column = column[:0]
	}
	return slices.Compact(kept)
}

// dotPath draws a dot, the round cap of a tiny stroke, at each spot that an
// earlier dot does not cover already.
func dotPath(spots []spot) string {
	const dotWidth, dotHeight = 3, 8 // pixels are wider than they are tall
	var path strings.Builder
	covered := map[pixel]bool{}
	for _, s := range spots {
		p := s.pixel()
		if patch := (pixel{p.x / dotWidth, p.y / dotHeight}); !covered[patch] {
			covered[patch] = true
			fmt.Fprintf(&path, "M%d %dh.1", p.x, p.y)
		}
	}
	return path.String()
}
