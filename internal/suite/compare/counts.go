package compare

import (
	"fmt"
	"slices"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// A gated metric has regressed, whatever its time, if a call examines this many times the
// documents, and at least this many more. A lost index costs no time on a small collection.
const scanFactor, scanDocuments = 2, 100

// Work is what one call of each metric took on each side, in one cell.
type Work struct {
	Cell    workflow.Cell `json:"cell"`
	Base    []bundle.Work `json:"base"`
	Subject []bundle.Work `json:"engine"`
}

func (w Work) of(side bundle.Side) []bundle.Work {
	if side == bundle.Base {
		return w.Base
	}
	return w.Subject
}

func (r *Result) workOf(pair Pair) (base, subject bundle.Work, found bool) {
	i := slices.IndexFunc(r.Work, func(w Work) bool { return w.Cell == pair.Cell })
	if i < 0 {
		return base, subject, false
	}
	base, inBase := bundle.FindWork(r.Work[i].Base, pair.Case(), pair.Metric)
	subject, inSubject := bundle.FindWork(r.Work[i].Subject, pair.Case(), pair.Metric)
	return base, subject, inBase && inSubject
}

// countFindings judges the gated counts, and adds the gated metrics that now scan.
func (r *Result) countFindings() (findings []Finding) {
	gated := pairSet(r.Config.Gate)
	for _, pair := range r.Config.Gate {
		if pair.Count != "" {
			findings = append(findings, r.judgeCount(pair))
			continue
		}
		pair.Count = bundle.Documents
		_, repeats := workflow.HasWork(pair.Metric)
		f := r.judgeCount(pair)
		if repeats && !gated[pair] && f.SubjectCount >= max(scanFactor*f.BaseCount, f.BaseCount+scanDocuments) {
			findings = append(findings, f)
		}
	}
	return findings
}

// judgeCount gives no verdict on a count that either side lacks.
func (r *Result) judgeCount(pair Pair) Finding {
	f := Finding{Pair: pair, Estimate: paired.Estimate{Ratio: 1, Low: 1, High: 1}, Verdict: paired.NoVerdict}
	base, subject, _ := r.workOf(pair)
	before, takenBefore := base.Total(pair.Count)
	after, takenAfter := subject.Total(pair.Count)
	if !takenBefore || !takenAfter {
		return f
	}
	f.BaseCount, f.SubjectCount, f.Verdict = before, after, paired.Passed
	if before == 0 { // which has no ratio, so both are counted from 1
		before, after = 1, after+1
	}
	f.Ratio = float64(after) / float64(before)
	if f.Low, f.High = f.Ratio, f.Ratio; f.Ratio > 1+bundle.CountTolerance {
		f.Verdict = paired.Regressed
	}
	return f
}

// countTable shows the findings that are counts.
func (r *Result) countTable(findings []Finding) page.Table {
	table := page.Table{Figures: true, Header: r.row("Cell", "Count for one call", "Base", "Engine", "Verdict")}
	for i, f := range findings {
		base, subject, _ := r.workOf(f.Pair)
		table.Rows = append(table.Rows, r.row(f.Cell.String(), f.Name(), base.Text(f.Count), subject.Text(f.Count), string(f.Verdict)))
		table.SetTone(i, len(table.Header)-1, Tone(f.Verdict))
	}
	return table
}

// work lists the counts that changed, and folds all of them away below.
func (r *Result) work() []page.Block {
	if len(r.Work) == 0 || len(r.Work[0].Base) == 0 {
		return nil
	}
	changed := page.Table{Figures: true, Header: r.row("Cell", "Changed count", "Base", "Engine")}
	all := page.Table{Figures: true, Header: r.row("Cell", "Base / engine", "Commands", "Documents examined", "Keys examined", "Allocations")}
	for _, work := range r.Work {
		for _, call := range work.Base {
			pair := Pair{Cell: work.Cell, Metric: call.Metric}
			base, subject, _ := r.workOf(pair)
			row := r.row(work.Cell.String(), base.Label())
			for _, pair.Count = range bundle.Counts() {
				row = append(row, base.Text(pair.Count)+" / "+subject.Text(pair.Count))
				if !base.Varies && slices.Contains(subject.Changed(base), pair.Count) {
					changed.Rows = append(changed.Rows, r.row(work.Cell.String(), pair.Name(), base.Text(pair.Count), subject.Text(pair.Count)))
				}
			}
			all.Rows = append(all.Rows, row)
		}
	}
	blocks := []page.Block{page.Heading("Work"), page.Paragraph(
		"What one call made the engine and MongoDB do, from an untimed pass. Unlike a time, it is the same on every machine. " +
			"A count marked ~ depends on when capture writes, and a dash is one that could not be taken.")}
	if !r.Work[0].Base[0].Logged {
		blocks = append(blocks, page.Paragraph(workflow.NotCounted))
	}
	if len(changed.Rows) > 0 {
		blocks = append(blocks, changed)
	} else {
		blocks = append(blocks, page.Paragraph(fmt.Sprintf("No count that repeats changed by more than %v%%.", 100*bundle.CountTolerance)))
	}
	return append(blocks, page.Details{Title: "Every count", Blocks: []page.Block{all}})
}
