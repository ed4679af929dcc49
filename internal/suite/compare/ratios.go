package compare

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/argonbench/argonbench/internal/bundle"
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
		page.Paragraph("These get intervals only. By chance alone, one interval in ten or twenty leaves out 1."),
	}, r.ratios(findings)...)
}

// ratios shows the findings of samples, and then those of counts.
func (r *Result) ratios(findings []Finding) (blocks []page.Block) {
	counts := slices.IndexFunc(findings, func(f Finding) bool { return f.Count != "" })
	if counts < 0 {
		counts = len(findings)
	}
	if counts > 0 {
		blocks = append(blocks, r.forestPlots(findings[:counts]), r.ratioTable(findings[:counts]))
	}
	if counts < len(findings) {
		blocks = append(blocks, r.countTable(findings[counts:]))
	}
	return blocks
}

func (r *Result) forestPlots(findings []Finding) page.Charts {
	rows := map[workflow.Cell][]page.Ratio{}
	for _, f := range findings {
		rows[f.Cell] = append(rows[f.Cell], page.Ratio{Label: f.Metric, Estimate: f.Ratio, Low: f.Low, High: f.High, Tone: Tone(f.Verdict)})
	}
	charts := page.Charts{Caption: "Each dot is a ratio, and its line the interval. To the right of 1 the engine is worse than the base."}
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

// row leaves out a table's first column, the cell, where there is only one.
func (r *Result) row(cell string, rest ...string) []string {
	if r.severalCells() {
		return append([]string{cell}, rest...)
	}
	return rest
}

func (r *Result) ratioTable(findings []Finding) page.Table {
	header := []string{"Metric", "Base ms", "Engine ms", "Ratio", "95% interval", "p", "Verdict"}
	if r.Config.Sequential() {
		header[4], header[5] = "Interval", "Blocks"
	}
	allTimes := !slices.ContainsFunc(r.Metrics, func(m bundle.Metric) bool { return m.Unit != bundle.Milliseconds })
	if !allTimes {
		header[1], header[2] = "Base", "Engine"
	}
	table := page.Table{Figures: true, Header: r.row("Cell", header...)}
	for i, f := range findings {
		unit, evidence := "", pText(f.P)
		if metric, _ := r.Metric(f.Metric); !allTimes {
			unit = " " + metric.Unit
		}
		if r.Config.Sequential() {
			evidence = strconv.Itoa(f.Blocks)
		}
		table.Rows = append(table.Rows, r.row(f.Cell.String(), f.Metric,
			page.Short(r.Typical(f, bundle.Base))+unit, page.Short(r.Typical(f, bundle.Subject))+unit,
			fmt.Sprintf("%.3f", f.Ratio), f.Interval(), evidence, f.verdictText()))
		table.SetTone(i, len(table.Header)-1, Tone(f.Verdict))
	}
	return table
}

// Typical returns a side's figure for a finding of samples: the geometric mean of its blocks' medians.
func (r *Result) Typical(f Finding, side bundle.Side) float64 {
	var medians []float64
	for i := range r.Blocks {
		summary := r.Blocks[i].trial(side).Summaries[f.Metric]
		if r.Blocks[i].Cell == f.Cell && summary.N > 0 && (f.Blocks == 0 || len(medians) < f.Blocks) {
			medians = append(medians, summary.P50)
		}
	}
	return stat.GeometricMean(medians, nil)
}

// Interval words the ratio's interval.
func (f Finding) Interval() string { return fmt.Sprintf("%.3f to %.3f", f.Low, f.High) }

// Slowdown words a finding's ratio as a percentage, with its interval or its counts.
func (f Finding) Slowdown() string {
	if f.Count != "" {
		return fmt.Sprintf("%s (from %s to %s)", page.Count(f.SubjectCount-f.BaseCount), page.Count(f.BaseCount), page.Count(f.SubjectCount))
	}
	return fmt.Sprintf("%.1f%% (interval %+.1f%% to %+.1f%%)", 100*(f.Ratio-1), 100*(f.Low-1), 100*(f.High-1))
}

func (f Finding) verdictText() string {
	switch {
	case f.Verdict == "":
		return "not gated"
	case f.BlocksNeeded > 0:
		return fmt.Sprintf("%s, needs about %d blocks", f.Verdict, f.BlocksNeeded)
	case f.Verdict == paired.Inconclusive && f.Blocks == 0:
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
