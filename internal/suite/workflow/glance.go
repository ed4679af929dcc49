package workflow

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
)

// A column is a metric under a short label, with the words that explain it on the first screen.
type column struct{ name, label, unit, meaning string }

func standardColumns() map[string]column {
	const ms = bundle.Milliseconds
	return map[string]column{
		Import:            {Import, "Import", ms, ""},
		Fork:              {Fork, "Fork", ms, "making a branch, which copies no data."},
		SandboxReady:      {SandboxReady, "Ready sandbox", ms, "a branch copied into a real database, until its writes are being recorded."},
		HeadAfterSnapshot: {HeadAfterSnapshot, "Head read", ms, "rebuilding a branch's newest documents, after a snapshot."},
		AckToObserved:     {AckToObserved, "Capture lag", ms, "from MongoDB's acknowledging a write until the engine's log has it."},
	}
}

// headlines returns those of some standard metrics that were measured, and then the headlines of the other operations.
func (r *Result) headlines(standard ...string) (columns []column) {
	for _, name := range standard {
		if r.has(name) {
			columns = append(columns, standardColumns()[name])
		}
	}
	for _, metric := range r.further() {
		if first, size := utf8.DecodeRuneInString(metric.Definition); metric.Headline {
			columns = append(columns, column{metric.Name, metric.Title, metric.Unit, string(unicode.ToLower(first)) + metric.Definition[size:]})
		}
	}
	return columns
}

// further lists the metrics of other operations than the standard ones.
func (r *Result) further() []bundle.Metric {
	return slices.DeleteFunc(slices.Clone(r.Metrics), func(m bundle.Metric) bool { return len(standard(m.Name)) > 0 })
}

func (r *Result) glance() []page.Block {
	columns := r.headlines(Fork, SandboxReady, HeadAfterSnapshot, AckToObserved)
	table := page.Table{Figures: !r.Foreign(), Header: []string{"Cell"}}
	terms := page.Terms{
		{Name: "Gate", Value: "a check that the engine's answer was right. A wrong one ends the run, with no report."},
		{Name: "Cell", Value: "one setting of documents, workers (callers at once) and depth (forks between main and the branch used)."},
	}
	introduction := "Medians at a glance, in milliseconds; lower is better:"
	for _, c := range columns {
		table.Header, terms = append(table.Header, c.label+" "+c.unit), append(terms, page.Fact{Name: c.label, Value: c.meaning})
		if c.unit != bundle.Milliseconds {
			introduction = "Medians at a glance; lower is better:"
		}
	}
	hasRoom := len(r.further()) == 0
	if hasRoom {
		table.Header = append(table.Header, "Records captured")
		terms = append(terms, page.Fact{Name: "Records captured", Value: "the writes that the log held after the sandboxes were changed in bulk."})
	}
	for _, s := range r.Scenarios {
		row := []string{s.String()}
		for _, c := range columns {
			row = append(row, page.Short(s.Summaries[c.name].P50))
		}
		if hasRoom {
			row = append(row, page.Count(s.Storage.CapturedRecords))
		}
		table.Rows = append(table.Rows, row)
	}
	return []page.Block{page.Paragraph(introduction), table, terms}
}
