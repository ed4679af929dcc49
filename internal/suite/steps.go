package suite

import (
	"maps"
	"slices"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
)

// Steps counts the steps that an audit has taken, by their verb.
type Steps map[string]int

// Figures has one figure for each verb, as the given metric.
func (s Steps) Figures(metric bundle.Metric) (figures []bundle.Figure) {
	for _, verb := range slices.Sorted(maps.Keys(s)) {
		figures = append(figures, bundle.Figure{Case: "step=" + verb, Metric: metric.Name, Value: float64(s[verb]), Unit: metric.Unit})
	}
	return figures
}

// Table has one row for each verb.
func (s Steps) Table() page.Table {
	table := page.Table{Figures: true, Header: []string{"Step", "Times taken"}}
	for _, verb := range slices.Sorted(maps.Keys(s)) {
		table.Rows = append(table.Rows, []string{verb, page.Count(s[verb])})
	}
	return table
}
