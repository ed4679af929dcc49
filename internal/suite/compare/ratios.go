package compare

import (
	"fmt"

	"gonum.org/v1/gonum/stat"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

func (r *Result) ungated() []page.Block {
	findings := r.findings(func(f Finding) bool { return f.Verdict == "" })
	if len(findings) == 0 {
		return nil
	}
	return append([]page.Block{
		page.Heading("Not gated"),
		page.Paragraph("These get intervals only. By chance alone, about one interval in twenty leaves out 1."),
	}, r.ratios(findings)...)
}

func (r *Result) ratios(findings []Finding) []page.Block {
	return []page.Block{r.forestPlots(findings), r.ratioTable(findings)}
}

func (r *Result) forestPlots(findings []Finding) page.Charts {
	rows := map[workflow.Cell][]page.Ratio{}
	for _, f := range findings {
		rows[f.Cell] = append(rows[f.Cell], page.Ratio{Label: f.Metric, Estimate: f.Ratio, Low: f.Low, High: f.High, Tone: Tone(f.Verdict)})
	}
	charts := page.Charts{Caption: "The engine's time over the base's, with 95% intervals. To the right of 1 is slower."}
	for _, cell := range r.Config.Matrix() {
		if rows[cell] != nil {
			charts.Charts = append(charts.Charts, page.Ratios{Title: cell.String(), Rows: rows[cell], Limits: Limits(r.Config.Rule())})
		}
	}
	return charts
}

// Limits are a rule's two sizes, for a forest plot.
func Limits(rule paired.Rule) []page.Mark {
	return []page.Mark{{X: rule.Regress, Label: "least regression"}, {X: rule.Pass, Label: "limit of a pass"}}
}

func (r *Result) ratioTable(findings []Finding) page.Table {
	row := func(cell string, rest ...string) []string {
		if r.severalCells() {
			return append([]string{cell}, rest...)
		}
		return rest
	}
	table := page.Table{Figures: true, Header: row("Cell", "Metric", "Base ms", "Engine ms", "Ratio", "95% interval", "p", "Verdict")}
	medians := r.medians()
	for _, f := range findings {
		base, subject := stat.GeometricMean(medians[f.Pair].base, nil), stat.GeometricMean(medians[f.Pair].subject, nil)
		table.Rows = append(table.Rows, row(f.Cell.String(), f.Metric, page.Short(base), page.Short(subject),
			fmt.Sprintf("%.3f", f.Ratio), f.Interval(), pText(f.P), f.verdictText()))
	}
	return table
}

// Interval words the ratio's interval.
func (f Finding) Interval() string { return fmt.Sprintf("%.3f to %.3f", f.Low, f.High) }

func (f Finding) verdictText() string {
	switch {
	case f.Verdict == "":
		return "not gated"
	case f.BlocksNeeded > 0:
		return fmt.Sprintf("%s, needs about %d blocks", f.Verdict, f.BlocksNeeded)
	case f.Verdict == paired.Inconclusive:
		return fmt.Sprintf("%s, needs over %d blocks", f.Verdict, paired.MostBlocks)
	}
	return string(f.Verdict)
}

// pText never rounds to zero, which would claim a certainty that no test gives.
func pText(p float64) string {
	if p < 0.0001 {
		return "<0.0001"
	}
	return fmt.Sprintf("%.4f", p)
}
