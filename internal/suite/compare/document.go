package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// Document implements suite.Result.
func (r *Result) Document() page.Document {
	budgets, verdict := r.budgets(), []page.Block{r.verdict()}
	lead := slices.Concat(r.notArgon(), verdict, budgets.Lead())
	if budgets.Missed() {
		lead = slices.Concat(budgets.Lead(), r.notArgon(), verdict)
	}
	return page.Document{
		Title: "Did it get slower?",
		Lead: slices.Concat(lead, r.explanations(), []page.Block{r.subjects()},
			r.Config.LackingNotice(), r.warnings(), r.cpuWarning(), r.ratios(r.Gated()), []page.Block{terms}),
		Body: slices.Concat(budgets.Section(), r.causes(), r.ungated(), r.work(), r.cpu(), r.storage(), r.blocksInOrder(), r.noise(),
			r.method(), workflow.Definitions(r.Metrics)),
	}
}

var terms = page.Terms{
	{Name: "Ratio", Value: "the engine's time over the base's; the true one very likely lies in its interval"},
	{Name: "Gated", Value: "given a verdict"},
	{Name: "Block", Value: "one pass of both sides through the workload, from a fresh start"},
	{Name: "Cell", Value: "one size of data, number of workers, and depth of forks"},
}

// NotArgon ends a sentence that begins with start, to say that it is about the baseline.
func NotArgon(start string) page.Notice {
	return page.Notice{Title: start + " the baseline engine, not Argon.", Text: "The baseline is argonbench's own plain branching on MongoDB."}
}

func (r *Result) notArgon() []page.Block {
	switch engine, base := r.Provenance.Engine.IsBaseline(), r.Provenance.Base.IsBaseline(); {
	case engine && base:
		return []page.Block{NotArgon("Both sides are")}
	case engine:
		return []page.Block{NotArgon("The side that is judged is")}
	case base:
		return []page.Block{NotArgon("The base is")}
	}
	return nil
}

// worstFirst returns the findings that have a verdict, from the largest ratio down.
func (r *Result) worstFirst(verdict paired.Verdict) []Finding {
	findings := r.findings(func(f Finding) bool { return f.Verdict == verdict })
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Ratio, a.Ratio) })
	return findings
}

func (r *Result) verdict() page.Notice {
	deciding := r.worstFirst(r.Verdict)
	isCount := func(f Finding) bool { return f.Count != "" }
	notice := page.Notice{Tone: Tone(r.Verdict)}
	switch r.Verdict {
	case paired.Regressed:
		worse := "is slower"
		if slices.ContainsFunc(deciding, func(f Finding) bool {
			metric, _ := r.Metric(f.Metric)
			return isCount(f) || metric.Unit != bundle.Milliseconds
		}) {
			worse = "costs more"
		}
		notice.Title = "Regressed."
		notice.Text = fmt.Sprintf("The engine %s than the base in %s.", worse,
			r.listed(deciding, func(f Finding) string { return " by " + f.Slowdown() }))
	case paired.Passed:
		notice.Title = "Passed."
		notice.Text = fmt.Sprintf("No gated metric regressed, and a slowdown of %v%% is ruled out in each.", r.Config.PassPercent)
		if len(r.Config.sampledGate()) == 0 {
			notice.Text = fmt.Sprintf("No gated count grew by more than %v%%. No time was judged.", 100*bundle.CountTolerance)
		}
	case paired.Inconclusive:
		notice.Title = "Inconclusive."
		notice.Text = fmt.Sprintf("No regression is shown, but a slowdown of %v%% is not ruled out in %s.",
			r.Config.PassPercent, r.listed(deciding, func(Finding) string { return "" }))
		if !r.sameBinary() {
			notice.Text += " " + Advice(deciding)
		}
	case paired.NoVerdict:
		notice.Title, notice.Text = "No verdict.", r.whyNoVerdict(slices.ContainsFunc(deciding, isCount))
	}
	return notice
}

func (r *Result) whyNoVerdict(lacksCount bool) string {
	switch {
	case lacksCount:
		return "A gated count could not be taken, which is not a pass. Commands are counted only on the run's " +
			"own MongoDB, and allocations only by an adapter that reports them."
	case r.Config.Sequential():
		return fmt.Sprintf("A verdict takes %d blocks of each gated cell, and fewer is not a pass. They did not fit into -budget %s.",
			paired.LeastBlocks, r.Config.TimeBudget)
	}
	return fmt.Sprintf("%d blocks give intervals only, which is not a pass: a verdict takes -blocks %d or more.",
		r.Config.Blocks, paired.LeastBlocks)
}

// Advice says what would decide some inconclusive findings.
func Advice(undecided []Finding) string {
	most := 0
	for _, f := range undecided {
		if f.Blocks > 0 {
			return "The blocks reached -max-blocks or -budget: raise them, or use a quieter host."
		}
		if f.BlocksNeeded == 0 {
			return fmt.Sprintf("At this spread even %d blocks would not decide %s: use a quieter host, or more samples.", paired.MostBlocks, f.Metric)
		}
		most = max(most, f.BlocksNeeded)
	}
	return fmt.Sprintf("At this ratio and spread, a new run with about -blocks %d would decide. Without -blocks, it goes on until it does.", most)
}

// Tone is how good a verdict's news is.
func Tone(v paired.Verdict) page.Tone {
	return map[paired.Verdict]page.Tone{
		paired.Passed: page.Good, paired.Regressed: page.Bad, paired.Inconclusive: page.Warning, paired.NoVerdict: page.Warning,
	}[v]
}

// listed names the first few findings, each with its detail.
func (r *Result) listed(findings []Finding, detail func(Finding) string) string {
	var names []string
	for _, f := range findings {
		name := f.Name()
		if r.severalCells() {
			name += " (" + f.Cell.String() + ")"
		}
		names = append(names, name+detail(f))
	}
	return few(names)
}

// subjects repeats the verdict, since verify may compare only a report's tables.
func (r *Result) subjects() page.Table {
	describe := func(engine *bundle.Engine) string {
		if engine.GitBranch == "" {
			return engine.Label()
		}
		return engine.Label() + ", on branch " + engine.GitBranch
	}
	return page.Facts{
		{Name: "Verdict", Value: string(r.Verdict)},
		{Name: "Engine", Value: describe(r.Provenance.Engine)},
		{Name: "Base", Value: describe(r.Provenance.Base)},
		{Name: "Measured", Value: r.scope()},
	}.Checked("Comparison")
}

func (r *Result) sameBinary() bool {
	binaries := r.Provenance.Binaries()
	return len(binaries) == 2 && binaries[0] == binaries[1]
}

func (r *Result) warnings() (blocks []page.Block) {
	warn := func(applies bool, title, text string) {
		if applies {
			blocks = append(blocks, page.Notice{Tone: page.Warning, Title: title, Text: text})
		}
	}
	warn(r.sameBinary(), "Both sides built to the same binary.", "Any difference between them is noise.")
	warn(r.Config.GateWarning() != "", "The gate is wide.", r.Config.GateWarning())
	var disturbed int
	var unlike []string
	for _, block := range r.Blocks {
		if block.disturbed() {
			disturbed++
		}
		unlike = append(unlike, r.Environment.Differences(*block.Base.Environment)...)
	}
	warn(disturbed > 0, fmt.Sprintf("Disturbed: %d of %s.", disturbed, page.Plural(len(r.Blocks), "block")),
		"The host was busy with other work, which widens the intervals. See Noise.")
	slices.Sort(unlike)
	warn(len(unlike) > 0, "The blocks ran on unlike hosts.", strings.Join(slices.Compact(unlike), "; ")+".")
	return blocks
}
