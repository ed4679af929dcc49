package bisect

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/source/git"
	"github.com/argonbench/argonbench/internal/suite/compare"
)

// Document returns the report of the steps.
func (r Result) Document() page.Document {
	pair := r.Config.Gate[0]
	facts := page.Facts{
		{Name: "Good", Value: Name(r.Commits[0])},
		{Name: "Bad", Value: fmt.Sprintf("%s, %s later", Name(r.Commits[len(r.Commits)-1]), page.Plural(len(r.Commits)-1, "commit"))},
		{Name: "Each step", Value: fmt.Sprintf("%s of %s, against the good commit", page.Plural(r.Config.Blocks, "block"), pair.Cell)},
	}
	return page.Document{
		Title: "Which commit slowed " + pair.Metric + "?",
		Lead:  slices.Concat(r.notArgon(), r.conclusion(), []page.Block{facts, r.chart(), r.table()}),
		Body: append(r.buildErrors(), page.Heading("Check a step"),
			page.Paragraph("Each measured step is a whole comparison, with its own report."), page.Command("argonbench verify "+r.Steps[0].Bundle)),
	}
}

// Name names a commit for a reader.
func Name(c git.Commit) string { return fmt.Sprintf("%.12s %.72s", c.Hash, c.Subject) }

func (r Result) notArgon() []page.Block {
	if r.Steps[0].Engine != bundle.Baseline {
		return nil
	}
	return []page.Block{compare.NotArgon("This search measured")}
}

func (r Result) conclusion() []page.Block {
	switch whole := *r.Steps[0].Finding; {
	case r.Steps[0].Outcome == Good:
		return []page.Block{page.Notice{
			Tone: page.Good, Title: "There is no regression to look for.",
			Text: "The bad commit passes against the good one: its time changed by " + whole.Slowdown() + ".",
		}}
	case len(r.Suspects) == 0:
		return []page.Block{page.Notice{
			Tone: page.Warning, Title: "The regression is not confirmed, so no search was made.",
			Text: "The bad commit's time changed by " + whole.Slowdown() + ". " + compare.Advice([]compare.Finding{whole}),
		}}
	case len(r.Suspects) == 1:
		return append([]page.Block{page.Notice{
			Tone: page.Bad, Title: "The first slow commit is " + Name(r.Suspects[0]) + ".",
			Text: "It is slower than the good commit by " + r.firstBad().Slowdown() + ".",
		}}, r.caution()...)
	}
	var names page.List
	for _, commit := range r.Suspects {
		names = append(names, Name(commit))
	}
	return append([]page.Block{page.Notice{
		Tone: page.Warning, Title: fmt.Sprintf("The first slow commit is one of these %d.", len(names)),
		Text: "The last is slower than the good commit by " + r.firstBad().Slowdown() + ". The others do not build, or were inconclusive.",
	}, names}, r.caution()...)
}

func (r Result) caution() []page.Block {
	whole := r.Steps[0].Finding
	if r.firstBad().High >= whole.Low {
		return nil
	}
	return []page.Block{page.Notice{
		Tone: page.Warning, Title: "That is only part of the slowdown.",
		Text: "The bad commit is slower by " + whole.Slowdown() + ". To find the rest, search again with that slow commit as -good.",
	}}
}

func (r Result) table() page.Table {
	table := page.Table{Header: []string{"Step", "Commit", "Ratio", "95% interval", "Outcome", "Bundle"}}
	for i, step := range r.Steps {
		ratio, interval, bundle := "–", "–", "–"
		if f := step.Finding; f != nil {
			ratio, interval, bundle = fmt.Sprintf("%.3f", f.Ratio), f.Interval(), step.Bundle
		}
		table.Rows = append(table.Rows, []string{strconv.Itoa(i + 1), Name(r.Commits[step.Commit]), ratio, interval, string(step.Outcome), bundle})
	}
	return table
}

func (r Result) chart() page.Charts {
	plot := page.Ratios{Title: r.Config.Gate[0].Metric, Limits: compare.Limits(r.Config.Rule())}
	tones := map[Outcome]page.Tone{Good: page.Good, Bad: page.Bad, Inconclusive: page.Warning}
	for _, step := range slices.SortedFunc(slices.Values(r.Steps), func(a, b Step) int { return a.Commit - b.Commit }) {
		if f := step.Finding; f != nil {
			plot.Rows = append(plot.Rows, page.Ratio{
				Label: fmt.Sprintf("%.12s", r.Commits[step.Commit].Hash), Estimate: f.Ratio, Low: f.Low, High: f.High, Tone: tones[step.Outcome],
			})
		}
	}
	return page.Charts{Caption: "Each measured commit's time over the good one's, oldest first, with 95% intervals.", Charts: []page.Chart{plot}}
}

func (r Result) buildErrors() (blocks []page.Block) {
	for _, step := range r.Steps {
		if step.Outcome == Unbuildable {
			blocks = append(blocks, page.Heading(fmt.Sprintf("Why %.12s does not build", r.Commits[step.Commit].Hash)), page.Command(step.BuildError))
		}
	}
	return blocks
}
