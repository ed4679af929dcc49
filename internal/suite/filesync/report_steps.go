package filesync

import (
	"fmt"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

func (r *Result) steps() []page.Block {
	blocks := []page.Block{page.Heading("Step by step"), page.Charts{
		Caption: "The time from each daily edit of the original until the replica had it. The tables below name the cases.",
		Charts:  []page.Chart{r.dailyChart()},
	}}
	for _, t := range r.Tools {
		for i, round := range t.Rounds {
			blocks = append(blocks, page.Details{Title: "Every sync of " + t.label(i), Blocks: r.stepTable(t, round)})
		}
	}
	return blocks
}

func (r *Result) dailyChart() page.Chart {
	return page.Lines{
		Title: "Each daily edit", XLabel: "daily case", YLabel: "seconds",
		Series: each(r.Tools, func(t ToolResult) page.Series {
			series := page.Series{Name: t.Name}
			for n := range vault.CaseCount {
				ms := stats.Median(each(t.Rounds, func(round Round) float64 { return round.endToEnd()[n+1] }))
				series.Points = append(series.Points, page.Point{X: float64(n + 1), Y: ms / 1000})
			}
			return series
		}),
	}
}

func (r *Result) stepTable(t ToolResult, round Round) []page.Block {
	table := page.Table{Header: []string{"Step", "Vault", "Time", "Requests", "Sent", "Received", "Errors"}, Figures: true}
	summary := r.Config.summary()
	var notes page.List
	for _, s := range round.Steps {
		took := duration(s.MS)
		if t.Driver == byHand {
			took += enteredMark
		} else if s.MS == 0 {
			took = unknown
		}
		if s.GaveUp {
			notes = append(notes, fmt.Sprintf("After %s the vaults stopped changing while they still differed. "+
				"The time is that of the whole wait.", stepName(s.Case)))
		}
		table.Rows = append(table.Rows, slices.Concat([]string{s.label(summary), string(s.Side), took}, s.Traffic.cells(), []string{page.Count(s.Errors.Strict)}))
		if s.EditError != "" {
			notes = append(notes, fmt.Sprintf("Case %d could not be applied whole to the damaged original: %s", s.Case, s.EditError))
		}
	}
	starts := "The five starts: " + strings.Join(each(round.StartupMS, duration), ", ") + "."
	return []page.Block{table, append(notes, starts)}
}

// label names a step in a table.
func (s Step) label(of vault.Summary) string {
	if s.Case == 0 {
		return s.title()
	}
	return fmt.Sprintf("case %d: %s", s.Case, of.Cases[s.Case-1])
}

func (t *Traffic) cells() []string {
	if t == nil {
		return []string{unknown, unknown, unknown}
	}
	requests := unknown
	if len(t.Requests) > 0 {
		requests = page.Count(t.requestCount())
	}
	return []string{requests, page.Bytes(t.Uploaded), page.Bytes(t.Downloaded)}
}
