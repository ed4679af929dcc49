package compare

import (
	"fmt"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/stats/paired"
)

// A cpuUse is the CPU time that each side's engine spent on one call of a pair, whether
// during the call or after it had returned.
type cpuUse struct {
	Finding
	baseMS, subjectMS float64
}

func (r *Result) cpuUses() (uses []cpuUse) {
	for _, f := range r.findings(func(f Finding) bool { return f.Count == "" }) {
		var base, subject, logs []float64
		for _, block := range r.Blocks {
			before, after := block.Base.CPU[f.Metric], block.Subject.CPU[f.Metric]
			if calls := float64(block.Base.Summaries[f.Metric].N); block.Cell == f.Cell && calls > 0 && before > 0 && after > 0 {
				base, subject = append(base, before/calls), append(subject, after/calls)
				logs = append(logs, paired.LogRatio([]float64{before}, []float64{after}))
			}
		}
		if len(logs) >= fewestBlocks {
			f.Estimate = paired.Anytime(logs)
			uses = append(uses, cpuUse{f, stats.Median(base), stats.Median(subject)})
		}
	}
	return uses
}

// CPURatio returns the engine's CPU time for a pair over the base's, if it was recorded.
func (r *Result) CPURatio(pair Pair) (paired.Estimate, bool) {
	for _, use := range r.cpuUses() {
		if use.Pair == pair {
			return use.Estimate, true
		}
	}
	return paired.Estimate{}, false
}

// cpuWarning points at calls that cost clearly more CPU time, which their own time does not show.
func (r *Result) cpuWarning() []page.Block {
	var costlier []Finding
	for _, use := range r.cpuUses() {
		if use.Verdict != paired.Regressed && use.Low > r.Config.Rule().Pass {
			costlier = append(costlier, use.Finding)
		}
	}
	if len(costlier) == 0 {
		return nil
	}
	return []page.Block{page.Notice{
		Tone: page.Warning, Title: "The engine uses more CPU time",
		Text: fmt.Sprintf("in %s. That is not gated. It may be work that is put off until a call has returned.",
			r.listed(costlier, func(f Finding) string { return " by " + f.Slowdown() })),
	}}
}

func (r *Result) cpu() []page.Block {
	table := page.Table{Figures: true, Header: r.row("Cell", "CPU time for one call", "Base ms", "Engine ms", "Ratio", "Interval")}
	for _, use := range r.cpuUses() {
		table.Rows = append(table.Rows, r.row(use.Cell.String(), use.Metric,
			page.Short(use.baseMS), page.Short(use.subjectMS), fmt.Sprintf("%.3f", use.Ratio), use.Interval()))
	}
	if len(table.Rows) == 0 {
		return nil
	}
	return []page.Block{page.Heading("CPU time"), page.Paragraph(
		"What each engine's process spent, during a call or after it. Metrics that are sampled together " +
			"are charged to the first of them. MongoDB's own time is not in it."), table}
}
