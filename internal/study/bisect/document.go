package bisect

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/compare"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/source/git"
	"github.com/argonbench/argonbench/internal/stats/paired"
)

// A wording is how a report speaks of a time, or of a count.
type wording struct{ title, bad, worse, quantity, change string }

func (r Result) wording() wording {
	pair := r.followed()
	if pair.Count != "" {
		return wording{"Which commit raised " + pair.Name() + "?", "costly", "costlier", "count", "increase"}
	}
	if strings.HasSuffix(pair.Metric, "_bytes") {
		return wording{"Which commit raised " + pair.Name() + "?", "costly", "costlier", "size", "increase"}
	}
	return wording{"Which commit slowed " + pair.Name() + "?", "slow", "slower", "time", "slowdown"}
}

// Document returns the report of the steps.
func (r Result) Document() page.Document {
	facts := append(r.facts(), page.Fact{Name: "Each step", Value: r.eachStep() + ", against the good commit"})
	return page.Document{
		Title: r.wording().title,
		Lead:  slices.Concat(r.notArgon(), r.conclusion(), r.otherSearches(), []page.Block{facts}, r.chart(), []page.Block{r.table()}),
		Body: append(r.buildErrors(), page.Heading("Check a step"),
			page.Paragraph("Each measured step is a whole comparison, with its own report."),
			page.Command("argonbench verify "+r.Steps[0].Bundle)),
	}
}

func (r Result) eachStep() string {
	pair := r.followed()
	subject := cmp.Or(pair.String(), "the metric")
	switch {
	case pair.Count != "":
		return fmt.Sprintf("the work of one call in %s", subject)
	case r.Config.Sequential():
		return fmt.Sprintf("blocks of %s until they decide", subject)
	default:
		return fmt.Sprintf("%s of %s", page.Plural(r.Config.Blocks, "block"), subject)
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
	words, whole := r.wording(), *r.Steps[0].Finding
	notice := page.Notice{Tone: page.Warning}
	switch {
	case len(r.Suspects) > 0:
		return slices.Concat(r.suspects(), r.why(), r.caution())
	case r.Steps[0].Outcome == Good:
		notice.Tone, notice.Title = page.Good, "There is no regression to look for."
		notice.Text = fmt.Sprintf("The bad commit passes against the good one: its %s changed by %s.", words.quantity, whole.Slowdown())
	case r.badMergeBase():
		notice.Title = fmt.Sprintf("The merge base is already %s, so no commit after it is to blame.", words.bad)
		notice.Text = fmt.Sprintf("It is %s than the good commit by %s. The good commit's branch has a change "+
			"that the bad one's lacks: look among the commits from the merge base to the good one.",
			words.worse, r.firstBad().Slowdown())
	case whole.Count != "":
		notice.Title = "The count could not be taken, so no search was made."
		notice.Text = compare.WhyUncounted
	default:
		notice.Title = "The regression is not confirmed, so no search was made."
		notice.Text = "The bad commit's " + words.quantity + " changed by " + whole.Slowdown() + ". " + r.advice(whole)
	}
	return []page.Block{notice}
}

func (r Result) advice(whole compare.Finding) string {
	if whole.Verdict == paired.NoVerdict {
		return fmt.Sprintf("A verdict takes %d blocks, which did not fit into -budget %s.", r.Config.Least(), r.Config.TimeBudget)
	}
	return compare.Advice([]compare.Finding{whole})
}

func (r Result) suspects() []page.Block {
	words := r.wording()
	by := fmt.Sprintf("is %s than the good commit by %s.", words.worse, r.firstBad().Slowdown())
	if len(r.Suspects) == 1 {
		title := fmt.Sprintf("The first %s commit is %s.", words.bad, Name(r.Suspects[0]))
		return []page.Block{page.Notice{Tone: page.Bad, Title: title, Text: "It " + by}}
	}
	var names page.List
	for _, commit := range r.Suspects {
		names = append(names, Name(commit))
	}
	notice := page.Notice{
		Tone: page.Warning, Title: fmt.Sprintf("The first %s commit is one of these %d.", words.bad, len(names)),
		Text: "The last " + by + " The others were skipped, do not build, or were inconclusive.",
	}
	if r.MergeBase && r.Suspects[0] == r.Commits[mergeBase] {
		notice.Text += " The first is the merge base: if that is " + words.bad + " too, none of them is to blame."
	}
	return []page.Block{notice, names}
}

func (r Result) why() []page.Block {
	why := r.firstBadStep().Why
	if len(why) == 0 {
		return nil
	}
	return []page.Block{page.Paragraph("Why, against the good commit:"), page.List(why)}
}

func (r Result) caution() []page.Block {
	words, first, whole := r.wording(), r.firstBad(), r.Steps[0].Finding
	if first.High >= whole.Low || whole.Count != "" && first.Ratio*(1+bundle.CountTolerance) >= whole.Ratio {
		return nil
	}
	return []page.Block{page.Notice{
		Tone: page.Warning, Title: "That is only part of the " + words.change + ".",
		Text: fmt.Sprintf("The bad commit is %s by %s. To find the rest, search again with that %s commit as -good.",
			words.worse, whole.Slowdown(), words.bad),
	}}
}

// otherSearches points to what else regressed in the bad commit. A scan can be sought without noise.
func (r Result) otherSearches() (blocks []page.Block) {
	suggest := func(title, metric string) {
		blocks = append(blocks, page.Notice{Tone: page.Warning, Title: title, Text: "To find where that began, search with -metric " + metric + "."})
	}
	if r.Steps[0].Scans {
		suggest("The bad commit examines far more documents.", r.followed().Metric+":"+string(bundle.Documents))
	}
	for _, guard := range r.Steps[0].Guards {
		suggest("The bad commit has regressed in "+guard+".", guard)
	}
	return blocks
}

func (r Result) table() page.Table {
	table := page.Table{Header: []string{"Step", "Commit", "Ratio", "95% interval", "Outcome", "Bundle"}}
	counted := r.followed().Count != ""
	if counted {
		table.Header[3] = "Count"
	} else if r.Config.Sequential() {
		table.Header[3] = "Interval"
	}
	for i, step := range r.Steps {
		ratio, detail := "–", "–"
		switch f := step.Finding; {
		case f == nil, counted && f.Verdict == paired.NoVerdict:
		case counted:
			ratio, detail = fmt.Sprintf("%.3f", f.Ratio), page.Count(f.SubjectCount)
		default:
			ratio, detail = fmt.Sprintf("%.3f", f.Ratio), f.Interval()
		}
		table.Rows = append(table.Rows, []string{
			strconv.Itoa(i + 1), Name(r.Commits[step.Commit]), ratio, detail, string(step.Outcome), cmp.Or(step.Bundle, "–"),
		})
		if step.Bundle != "" {
			table.SetLink(i, len(table.Header)-1, page.Link{Path: step.Bundle + "/" + bundle.HTMLFile})
		}
	}
	return table
}

// chart is left out for a count, which has no interval to draw.
func (r Result) chart() []page.Block {
	if r.followed().Count != "" {
		return nil
	}
	plot := page.Ratios{Title: r.followed().Name(), Limits: compare.Limits(r.Config.Rule())}
	tones := map[Outcome]page.Tone{Good: page.Good, Bad: page.Bad, Inconclusive: page.Warning}
	for _, step := range slices.SortedFunc(slices.Values(r.Steps), func(a, b Step) int { return a.Commit - b.Commit }) {
		if f := step.Finding; f != nil {
			plot.Rows = append(plot.Rows, page.Ratio{
				Label:    fmt.Sprintf("%.12s", r.Commits[step.Commit].Hash),
				Estimate: f.Ratio, Low: f.Low, High: f.High, Tone: tones[step.Outcome],
			})
		}
	}
	return []page.Block{page.Charts{
		Caption: "Each measured commit's figure over the good one's, oldest first, with its interval.", Charts: []page.Chart{plot},
	}}
}

func (r Result) buildErrors() (blocks []page.Block) {
	for _, step := range r.Steps {
		if step.Outcome == Unbuildable {
			blocks = append(blocks, page.Heading(fmt.Sprintf("Why %.12s does not build", r.Commits[step.Commit].Hash)), page.Command(step.BuildError))
		}
	}
	return blocks
}
