package filesync

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

// Document returns the report.
func (r *Result) Document() page.Document {
	return page.Document{
		Title: "File sync: " + strings.Join(r.names(), ", "),
		Lead:  slices.Concat(hostNotice(each(r.Tools, func(t ToolResult) Identity { return t.Identity })), r.gaps(), r.damage(), r.signatures(), r.deviations(), r.results(), r.hazardSummary()),
		Body:  slices.Concat(r.errors(), r.hazardDetails(), r.steps(), r.method()),
	}
}

func (r *Result) names() []string {
	return each(r.Tools, func(t ToolResult) string { return t.Name })
}

// row makes a row of a table that has a column for each tool.
func (r *Result) row(label string, cell func(ToolResult) string) []string {
	return append([]string{label}, each(r.Tools, cell)...)
}

func (r *Result) header(label string) []string { return append([]string{label}, r.names()...) }

func each[From, To any](items []From, change func(From) To) []To {
	changed := make([]To, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

// missing names the fields that any tool's signature lacks.
func (r *Result) missing() (names []string) {
	for _, field := range (Signature{}).fields() {
		if slices.ContainsFunc(r.Tools, func(t ToolResult) bool { return slices.Contains(t.Signature.Missing, field.Name) }) {
			names = append(names, field.Name)
		}
	}
	return names
}

func (r *Result) gaps() []page.Block {
	if len(r.missing()) == 0 {
		return nil
	}
	return []page.Block{page.Notice{
		Tone: page.Warning, Title: "Incomplete signature.",
		Text: "Not given: " + strings.Join(r.missing(), ", ") + ". Set these figures beside another machine's with care.",
	}}
}

func (r *Result) signatures() []page.Block {
	table := page.Table{Header: r.header("Tool"), Figures: true}
	for i, field := range (Signature{}).fields() {
		table.Rows = append(table.Rows, r.row(field.Name, func(t ToolResult) string {
			return cmp.Or(t.Signature.fields()[i].Value, "not given")
		}))
	}
	return []page.Block{page.Heading("Signature"), table}
}

func (r *Result) deviations() []page.Block {
	list := page.List(r.Config.deviations())
	for _, t := range r.Tools {
		list = append(list, each(t.Deviations, func(text string) string { return t.Name + ": " + text })...)
	}
	if len(list) == 0 {
		return []page.Block{page.Heading("Deviations"), page.Paragraph("None.")}
	}
	return []page.Block{page.Heading("Deviations"), list}
}

// A timing is a row of the results.
type timing struct {
	label string
	of    func(Figures) float64
}

var (
	startup        = timing{"Startup, mean of five", func(f Figures) float64 { return f.StartupMS }}
	upload         = timing{"Upload", func(f Figures) float64 { return f.UploadMS }}
	download       = timing{"Download", func(f Figures) float64 { return f.DownloadMS }}
	originalMedian = timing{"Daily, original: median", func(f Figures) float64 { return f.DailyOriginal.Median }}
	replicaMedian  = timing{"Daily, replica: median", func(f Figures) float64 { return f.DailyReplica.Median }}

	syncTimings = []timing{
		upload, download,
		{"Daily, original: min", func(f Figures) float64 { return f.DailyOriginal.Min }},
		originalMedian,
		{"Daily, original: max", func(f Figures) float64 { return f.DailyOriginal.Max }},
		{"Daily, replica: min", func(f Figures) float64 { return f.DailyReplica.Min }},
		replicaMedian,
		{"Daily, replica: max", func(f Figures) float64 { return f.DailyReplica.Max }},
	}
)

func (t ToolResult) across(row timing) Spread {
	return spreadOf(each(t.Rounds, func(r Round) float64 { return row.of(r.Figures) }))
}

func (t ToolResult) cell(row timing, entered bool) string {
	s := t.across(row)
	text := duration(s.Median)
	if len(t.Rounds) > 1 {
		text += fmt.Sprintf(" (%s to %s)", duration(s.Min), duration(s.Max))
	}
	if entered {
		text += enteredMark
	}
	return text
}

const enteredMark = ", entered"

// errorCell gives the worst round, because a median would hide a loss.
func (t ToolResult) errorCell(count func(vault.Count) int) string {
	counts := each(t.Rounds, func(r Round) int { return count(r.Figures.Errors) })
	if least, most := slices.Min(counts), slices.Max(counts); least != most {
		return fmt.Sprintf("%s (%s at best)", page.Count(most), page.Count(least))
	}
	return page.Count(counts[0])
}

func (r *Result) results() []page.Block {
	label := startup.label
	if !slices.ContainsFunc(r.Tools, func(t ToolResult) bool { return t.Driver != byCommand }) {
		label = "Startup of the version command"
	}
	table := page.Table{Header: r.header("Test"), Figures: true}
	table.Rows = append(table.Rows, r.row(label, func(t ToolResult) string { return t.cell(startup, t.Driver == byHand || t.Driver == byObsidian) }))
	for _, row := range syncTimings {
		table.Rows = append(table.Rows, r.row(row.label, func(t ToolResult) string { return t.cell(row, t.Driver == byHand) }))
	}
	table.Rows = append(table.Rows,
		r.row("Errors, strict", func(t ToolResult) string { return t.errorCell(func(c vault.Count) int { return c.Strict }) }),
		r.row("Errors, by the standard's validator", func(t ToolResult) string { return t.errorCell(func(c vault.Count) int { return c.Standard }) }),
	)
	blocks := []page.Block{page.Heading("Results"), table}
	if r.Config.Repeat > 1 {
		blocks = append(blocks, page.Paragraph(fmt.Sprintf(
			"Each time is the median of %d rounds, with the fastest and the slowest. Errors are those of the worst round.", r.Config.Repeat)))
	}
	return append(blocks, page.Charts{Caption: "Shorter is better.", Charts: []page.Chart{
		r.bars("The whole vault", []string{"Upload", "Download"}, upload, download),
		r.bars("A daily sync, median of ten", []string{"Original", "Replica"}, originalMedian, replicaMedian),
	}})
}

func (r *Result) bars(title string, labels []string, rows ...timing) page.Bars {
	chart := page.Bars{Title: title, Unit: "s", Series: r.names()}
	for i, row := range rows {
		seconds := each(r.Tools, func(t ToolResult) float64 { return t.across(row).Median / 1000 })
		chart.Groups = append(chart.Groups, page.BarGroup{Label: labels[i], Values: seconds})
	}
	return chart
}

// duration writes milliseconds in the unit that the published figures would use.
func duration(ms float64) string {
	switch {
	case ms < 1000:
		return page.Short(ms) + " ms"
	case ms < 300_000:
		return page.Short(ms/1000) + " s"
	default:
		return page.Short(ms/60_000) + " min"
	}
}
