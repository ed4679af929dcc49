package workflow

import (
	"fmt"
	"slices"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
)

// forkAgainstSandbox has a chart for each size, since a sandbox's time grows with it.
func (r *Result) forkAgainstSandbox() []page.Block {
	var ratios []float64
	charts := page.Charts{Caption: "Each chart has its own scale."}
	for _, size := range r.Config.Sizes {
		bars := page.Bars{Title: page.Plural(size, "document"), Unit: "ms, median", Series: []string{"Fork", "Ready sandbox"}}
		for _, s := range r.Scenarios {
			if fork, sandbox := s.Summaries[Fork].P50, s.Summaries[SandboxReady].P50; s.Documents == size {
				label := fmt.Sprintf("%s, depth %d", page.Plural(s.Workers, "worker"), s.Depth)
				bars.Groups = append(bars.Groups, page.BarGroup{Label: label, Values: []float64{fork, sandbox}})
				ratios = append(ratios, sandbox/fork)
			}
		}
		if len(bars.Groups) > 0 {
			charts.Charts = append(charts.Charts, bars)
		}
	}
	times := page.Short(slices.Min(ratios))
	if len(ratios) > 1 {
		times += " to " + page.Short(slices.Max(ratios))
	}
	return []page.Block{
		page.Heading("A fork is not a sandbox"),
		page.Paragraph("A sandbox that is ready for writes took " + times + " times as long as a fork, by their medians."),
		charts,
	}
}

// An axis is one dimension of the matrix.
type axis struct {
	name   string
	values List
	of     func(*Cell) *int
}

// scaling draws the main metrics along each axis that has several values,
// with the other axes held at their least.
func (r *Result) scaling() []page.Block {
	axes := []axis{
		{"documents", r.Config.Sizes, func(c *Cell) *int { return &c.Documents }},
		{"workers", r.Config.Concurrency, func(c *Cell) *int { return &c.Workers }},
		{"depth", r.Config.Depths, func(c *Cell) *int { return &c.Depth }},
	}
	least := Cell{slices.Min(r.Config.Sizes), slices.Min(r.Config.Concurrency), slices.Min(r.Config.Depths)}
	table := page.Table{Figures: !r.Foreign(), Header: []string{"Growth of the median"}}
	for _, metric := range scaled {
		table.Rows = append(table.Rows, []string{metric.label})
	}
	charts := page.Charts{Caption: "Medians along one axis, with the other two held at their least."}
	for _, a := range axes {
		along := r.along(a, least)
		if len(along) < 2 {
			continue
		}
		first, last := along[0], along[len(along)-1]
		table.Header = append(table.Header, fmt.Sprintf("%s %s → %s", a.name, page.Count(*a.of(&first.Cell)), page.Count(*a.of(&last.Cell))))
		for i, metric := range scaled {
			table.Rows[i] = append(table.Rows[i], "×"+page.Short(last.Summaries[metric.name].P50/first.Summaries[metric.name].P50))
		}
		charts.Charts = append(charts.Charts, scalingChart(a, along))
	}
	if len(charts.Charts) == 0 {
		return nil
	}
	return []page.Block{page.Heading("Scaling"), page.Paragraph("From the cell of " + least.String() + ", along each axis:"), table, charts}
}

var scaled = []struct{ name, label string }{
	{Fork, "Fork"}, {SandboxReady, "Ready sandbox"}, {Import, "Import"}, {HeadAfterSnapshot, "Head read"}, {AckToObserved, "Capture lag"},
}

// along lists the measured cells that differ from origin only on one axis, in rising order.
func (r *Result) along(a axis, origin Cell) (scenarios []Scenario) {
	for _, value := range slices.Sorted(slices.Values(a.values)) {
		*a.of(&origin) = value
		if i := slices.IndexFunc(r.Scenarios, func(s Scenario) bool { return s.Cell == origin }); i >= 0 {
			scenarios = append(scenarios, r.Scenarios[i])
		}
	}
	return scenarios
}

func scalingChart(a axis, along []Scenario) page.Lines {
	lines := page.Lines{Title: "By " + a.name, XLabel: a.name, YLabel: "ms", LogX: true, LogY: true}
	for _, metric := range scaled {
		series := page.Series{Name: metric.label}
		for _, s := range along {
			series.Points = append(series.Points, page.Point{X: float64(*a.of(&s.Cell)), Y: s.Summaries[metric.name].P50})
		}
		lines.Series = append(lines.Series, series)
	}
	return lines
}

func (s Scenario) sampleCharts(metrics []bundle.Metric) page.Charts {
	charts := page.Charts{Caption: "Each metric's samples in the order taken, beside their distribution."}
	values := s.Values()
	for _, metric := range metrics {
		if len(values[metric.Name]) > 1 {
			charts.Charts = append(charts.Charts, page.Samples{Title: metric.Name, Unit: metric.Unit, Values: values[metric.Name]})
		}
	}
	return charts
}

func (s Scenario) storageCharts() page.Charts {
	chart := func(title string, of func(Observation) int64) page.Chart {
		bars := page.Bars{Title: title, Unit: "KiB", Series: []string{title}}
		for _, o := range s.Storage.Observations() {
			bars.Groups = append(bars.Groups, page.BarGroup{Label: o.Name, Values: []float64{float64(of(o)) / 1024}})
		}
		return bars
	}
	return page.Charts{Charts: []page.Chart{
		chart("Logical data", func(o Observation) int64 { return o.Data }),
		chart("Allocated for collections", func(o Observation) int64 { return o.Storage }),
		chart("Allocated for indexes", func(o Observation) int64 { return o.Index }),
	}}
}
