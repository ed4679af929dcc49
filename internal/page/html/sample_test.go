package html

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats"
)

func render(t *testing.T, blocks ...page.Block) string {
	t.Helper()
	report, err := Render(page.Document{Title: "A report", Body: blocks})
	if err != nil {
		t.Fatal(err)
	}
	return string(report)
}

func draw(t *testing.T, chart page.Chart) string {
	t.Helper()
	_, body, _ := strings.Cut(render(t, page.Charts{Charts: []page.Chart{chart}}), "<main>")
	return body
}

// everything returns a document with one of each block and chart, and text in each of their strings.
func everything(text string) page.Document {
	points := []page.Point{{X: 1, Y: 2}, {X: 4, Y: 3}}
	marks := []page.Mark{{X: 1.05, Label: text}}
	blocks := []page.Block{
		page.Heading(text), page.Subheading(text), page.Paragraph(text),
		page.List{text},
		page.Command(text),
		page.Heading(text),
		page.Facts{{Name: text, Value: text}},
		page.Notice{Tone: page.Bad, Title: text, Text: text},
		page.Terms{{Name: text, Value: text}},
		page.Links{{Text: text, Path: "raw.json"}},
		page.Table{Header: []string{text, text, text}, Rows: [][]string{{text, "1.5" + page.Unbounded, text}}, Figures: true},
		page.Charts{Caption: text, Charts: []page.Chart{
			page.Bars{Title: text, Unit: text, Series: []string{text, text}, Groups: []page.BarGroup{{Label: text, Values: []float64{1, 2}}}},
			page.Lines{Title: text, XLabel: text, YLabel: text, Series: []page.Series{{Name: text, Points: points}}, Marks: marks},
			page.Samples{Title: text, Unit: text, Values: []float64{1, 2}},
			page.Ratios{Title: text, Rows: []page.Ratio{{Label: text, Estimate: 1, Low: 0.9, High: 1.1}}, Limits: marks},
		}},
	}
	return page.Document{Title: text, Lead: blocks, Body: append(blocks, page.Details{Title: text, Blocks: blocks})}
}

// matrix returns blocks of the size and shape of the 27-cell report's.
func matrix() []page.Block {
	random := rand.New(rand.NewPCG(1, 2))
	var scaling page.Charts
	for i := range 40 {
		chart := page.Lines{Title: fmt.Sprintf("metric_%d_ms", i), XLabel: "documents", YLabel: "p50 ms", LogX: true, LogY: true}
		for s := range 9 {
			series := page.Series{Name: page.Plural(s+1, "worker")}
			for _, x := range []float64{1e3, 5e4, 1e6} {
				series.Points = append(series.Points, page.Point{X: x, Y: float64(s+1) * math.Pow(x, 0.3+random.Float64()/30)})
			}
			chart.Series = append(chart.Series, series)
		}
		scaling.Charts = append(scaling.Charts, chart)
	}
	blocks := []page.Block{page.Heading("Scaling"), scaling, page.Heading("Cells")}
	for i := range 27 {
		blocks = append(blocks, page.Details{Title: fmt.Sprint("Cell ", i+1), Blocks: matrixCell(random)})
	}
	return blocks
}

func matrixCell(random *rand.Rand) []page.Block {
	table := page.Table{Header: []string{"operation", "n", "p50", "p99"}, Figures: true}
	var charts page.Charts
	for i, n := range []int{1000, 200, 200, 200, 100, 100, 100, 100, 100, 20, 20, 20, 20, 20} {
		chart := page.Samples{Title: fmt.Sprintf("metric_%d_ms", i), Unit: "ms"}
		for range n {
			chart.Values = append(chart.Values, float64(1+i*i)*(1+math.Exp(random.NormFloat64())/float64(1+i%4*3)))
		}
		s := stats.Summarize(chart.Values)
		table.Rows = append(table.Rows, []string{chart.Title, page.Count(n), page.Short(s.P50), page.Short(s.P99)})
		charts.Charts = append(charts.Charts, chart)
	}
	return []page.Block{table, charts}
}
