package render

import (
	"fmt"
	"slices"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats"
)

func reproductionNotice(header *bundle.Header) page.Notice {
	original := header.Reproduces
	notice := page.Notice{
		Tone:  page.Good,
		Title: "This reproduces the run of " + Date(original.StartedAt) + ".",
		Text:  "The measured binary is byte-identical to the original's.",
	}
	if !slices.Equal(original.Binaries, header.Provenance.Binaries()) {
		notice.Tone = page.Warning
		notice.Text = "The measured binary is not byte-identical to the original's, as happens with another Go version or platform."
	}
	if original.SuiteSHA256 != header.Provenance.Suite.ExecutableSourceSHA256 {
		notice.Tone = page.Warning
		notice.Text += " The original left out its suite's source, so another version of the suite measured this."
	}
	return notice
}

func reproduction(header *bundle.Header, figures []bundle.Figure) []page.Block {
	original := header.Reproduces
	blocks := []page.Block{page.Heading("Beside the original"), page.Facts{{Name: "SHA-256 of its raw.json", Value: original.RawSHA256}}}
	if differences := original.Environment.Differences(header.Environment); len(differences) > 0 {
		blocks = append(blocks, page.Paragraph("The environments differ, the original's first:"), page.List(differences))
	} else {
		blocks = append(blocks, page.Paragraph("The environments do not differ in anything that is recorded."))
	}
	return append(blocks,
		page.Paragraph("Medians of two runs at different times: a ratio here is no verdict."),
		SideBySide("Original", "Now", original.Figures, figures))
}

// SideBySide sets the figures that two runs share beside each other, with the
// median where a run has several trials.
func SideBySide(nameA, nameB string, a, b []bundle.Figure) page.Table {
	table := page.Table{Figures: true, Header: []string{"Case", "Metric", "Unit", nameA, nameB, "Ratio"}}
	keys, valuesA := group(a)
	_, valuesB := group(b)
	for _, key := range keys {
		if len(valuesB[key]) == 0 {
			continue
		}
		before, after := stats.Median(valuesA[key]), stats.Median(valuesB[key])
		ratio := "–"
		if before > 0 {
			ratio = fmt.Sprintf("%.2f", after/before)
		}
		table.Rows = append(table.Rows, []string{key.Case, key.Metric, key.Unit, page.Short(before), page.Short(after), ratio})
	}
	return table
}

// group gathers the values of figures that differ in nothing else.
func group(figures []bundle.Figure) (keys []bundle.Figure, values map[bundle.Figure][]float64) {
	values = map[bundle.Figure][]float64{}
	for _, figure := range figures {
		key := figure
		key.Value = 0
		if values[key] == nil {
			keys = append(keys, key)
		}
		values[key] = append(values[key], figure.Value)
	}
	return keys, values
}
