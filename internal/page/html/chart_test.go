package html

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/page"
)

// chartsOf returns every kind of chart, with the values in every role.
func chartsOf(values []float64) []page.Chart {
	var points []page.Point
	var marks []page.Mark
	var rows []page.Ratio
	for i, x := range values {
		other := values[len(values)-1-i]
		points, marks = append(points, page.Point{X: x, Y: other}), append(marks, page.Mark{X: x})
		rows = append(rows, page.Ratio{Estimate: x, Low: other, High: x})
	}
	series := []page.Series{{Points: points}, {}}
	return []page.Chart{
		page.Bars{Series: []string{"a", "b"}, Groups: []page.BarGroup{{Values: values}}},
		page.Samples{Values: values},
		page.Lines{Series: series},
		page.Lines{Series: series, LogX: true, LogY: true, Scatter: true, Marks: marks},
		page.Ratios{Rows: rows, Limits: marks},
	}
}

func TestDegenerateChartsStayInTheirBox(t *testing.T) {
	geometry := regexp.MustCompile(` (?:c?[xy][12]?|d|style)="[^"]*"`)
	outside := regexp.MustCompile(`NaN|Inf|ZgotmplZ|\d{5}|-[1-9][\d.]*%|[":](?:[2-9]\d\d|1[1-9]\d|\d{4})[\d.]*%`)
	for _, values := range [][]float64{
		nil,
		{0},
		{5},
		{-5},
		{7, 7, 7},
		{0, 0},
		{-3, 0, 4},
		{-1, -2},
		{1, math.Nextafter(1, 2)},
		{math.NaN()},
		{1, math.NaN(), 2},
		{math.Inf(-1), 1, math.Inf(1)},
		{-math.MaxFloat64, math.MaxFloat64},
		{math.SmallestNonzeroFloat64},
		{tiny, huge},
		{-huge, huge},
		{1e-12, 2e-12},
	} {
		for _, chart := range chartsOf(values) {
			for _, attribute := range geometry.FindAllString(draw(t, chart), -1) {
				if outside.MatchString(attribute) {
					t.Errorf("%T of %v has%s", chart, values, attribute)
				}
			}
		}
	}
}

func TestChartsSayWhatTheyShow(t *testing.T) {
	gap := []page.Point{{X: 0, Y: 0}, {X: 1, Y: math.NaN()}, {X: 2, Y: 10}}
	for _, c := range []struct {
		chart page.Chart
		want  []string
	}{
		{page.Bars{Groups: []page.BarGroup{{Values: []float64{90}}, {Values: []float64{100}}}}, []string{`margin-left:0%;width:90%"></i>90<`}},
		{page.Bars{Groups: []page.BarGroup{{Values: []float64{-1}}, {Values: []float64{3}}}}, []string{"margin-left:0%;width:25%", "margin-left:25%;width:75%"}},
		{page.Samples{Values: []float64{4, 1, 2, 3}}, []string{"(p50) <b>2</b>", `y1="50%"`, "M125 0h.1M375 750h.1"}},
		{page.Samples{Unit: "ms", Values: []float64{1, 1, 500}}, []string{"ms, log scale"}},
		{page.Samples{Values: []float64{math.NaN()}}, []string{"No values", "infinite: 1."}},
		{page.Lines{Series: []page.Series{{Points: gap}}}, []string{"M0 1000h.1L0 1000 M1000 0", "infinite: 1."}},
		{page.Ratios{Rows: []page.Ratio{{Estimate: 1.2, High: math.Inf(1)}}}, []string{"1.200", "0 to ∞", `x1="0%" x2="100%"`}},
		{page.Ratios{Rows: []page.Ratio{{Estimate: 1.2}}, Limits: []page.Mark{{X: 1.05, Label: "limit"}}}, []string{"<small></small>", "limit at 1.050"}},
	} {
		drawn := draw(t, c.chart)
		for _, want := range c.want {
			if !strings.Contains(drawn, want) {
				t.Errorf("%+v lacks %q:\n%s", c.chart, want, drawn)
			}
		}
	}
}

func TestThinningKeepsEverySpike(t *testing.T) {
	var spots, spikes []spot
	for i := range 50_000 {
		s := spot{percent(i) / 500, percent(50 + i%3)}
		if i%997 == 13 {
			s.Y = percent(i % 101)
			spikes = append(spikes, s)
		}
		spots = append(spots, s)
	}
	line, dots := linePath(spots), dotPath(spots)
	for _, spike := range spikes {
		at := fmt.Sprint(spike.pixel().x, spike.pixel().y)
		if math.Abs(float64(spike.Y-51)) > 1 && (!strings.Contains(line, at+" ") || !strings.Contains(dots, at+"h")) {
			t.Errorf("the spike at %v is lost", spike)
		}
	}
	if len(line) > 40_000 || len(dots) > 40_000 {
		t.Errorf("the paths have %d and %d bytes", len(line), len(dots))
	}
}

func TestMarksShareALegend(t *testing.T) {
	marks := []page.Mark{{X: 50.5, Label: "failover"}}
	for i := range 20 {
		marks = append(marks, page.Mark{X: float64(5 * i), Label: "kill"})
	}
	e := layOutEvents(marks, scale{high: 100})
	if want := []eventKind{{"▼", "kill", 20}, {"◇", "failover", 1}}; !slices.Equal(e.Kinds, want) {
		t.Errorf("legend = %v, want %v", e.Kinds, want)
	}
	if want := (label{50.5, "◇", 1}); len(e.Flags) != 21 || e.Flags[11] != want {
		t.Errorf("flags = %v, want %v above the kills", e.Flags, want)
	}
}
