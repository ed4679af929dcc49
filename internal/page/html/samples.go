package html

import (
	"fmt"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats"
)

// Past this ratio of the largest sample to the median, a linear axis would flatten all but the outliers.
const longTail = 8

type samples struct {
	Title, Unit     string
	Y               axis
	Count, Omitted  int
	Taken           string
	Median, Range   string
	MedianAt        percent
	Dots, Histogram string
}

func layOutSamples(c page.Samples) samples {
	values := slices.DeleteFunc(slices.Clone(c.Values), func(x float64) bool { return !drawable(x) })
	summary := stats.Summarize(values) // by nearest rank, so the median is the tables' p50
	s := valueScale(values, summary.Max > longTail*summary.P50)
	var spots []spot
	for i, value := range c.Values {
		if drawable(value) {
			spots = append(spots, spot{100 * (percent(i) + 0.5) / percent(len(c.Values)), s.fromTop(value)})
		}
	}
	return samples{
		Title: c.Title, Unit: c.Unit, Y: verticalAxis(c.Unit, s),
		Count: len(values), Omitted: len(c.Values) - len(values), Taken: page.Plural(len(c.Values), "sample"),
		Median: rounded(summary.P50), MedianAt: s.fromTop(summary.P50),
		Range: rounded(summary.Min) + " to " + rounded(summary.Max),
		Dots:  dotPath(spots), Histogram: histogramPath(spots),
	}
}

// histogramPath counts the spots in bands of equal height. Even a band with one spot in thousands shows.
func histogramPath(spots []spot) string {
	const bands, height, shortest = 40, 1000 / 40, 30
	counts := make([]int, bands)
	for _, s := range spots {
		counts[min(s.pixel().y/height, bands-1)]++
	}
	var path strings.Builder
	for band, count := range counts {
		if count > 0 {
			fmt.Fprintf(&path, "M0 %dh%dv%dH0", band*height, max(shortest, 1000*count/slices.Max(counts)), height)
		}
	}
	return path.String()
}
