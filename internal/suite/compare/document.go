package compare

import (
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
	return page.Document{
		Title: "Did it get slower?",
		Lead:  slices.Concat(r.notArgon(), []page.Block{r.verdict(), r.subjects()}, r.warnings(), r.ratios(r.Gated())),
		Body:  slices.Concat(r.ungated(), r.storage(), r.blocksInOrder(), r.noise(), r.method(), workflow.Definitions()),
	}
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

func (r *Result) verdict() page.Notice {
	deciding := r.findings(func(f Finding) bool { return f.Verdict == r.Verdict })
	notice := page.Notice{Tone: Tone(r.Verdict)}
	switch r.Verdict {
	case paired.Regressed:
		notice.Title = "Regressed."
		notice.Text = fmt.Sprintf("The engine is slower than the base in %s.",
			r.listed(deciding, func(f Finding) string { return " by " + f.Slowdown() }))
	case paired.Passed:
		notice.Title = "Passed."
		notice.Text = fmt.Sprintf("No gated metric regressed, and the 95%% interval of each ends below +%v%%.", r.Config.PassPercent)
	case paired.Inconclusive:
		notice.Title = "Inconclusive."
		notice.Text = fmt.Sprintf("No regression is shown, but a slowdown of %v%% is not ruled out in %s. %s",
			r.Config.PassPercent, r.listed(deciding, func(Finding) string { return "" }), Advice(deciding))
	case paired.NoVerdict:
		notice.Title = "No verdict."
		notice.Text = fmt.Sprintf("%d blocks give intervals only, which is not a pass: a verdict takes -blocks %d or more.",
			r.Config.Blocks, paired.LeastBlocks)
	}
	return notice
}

// Slowdown words a finding's ratio and interval as percentages.
func (f Finding) Slowdown() string {
	return fmt.Sprintf("%.1f%% (95%% interval %+.1f%% to %+.1f%%)", 100*(f.Ratio-1), 100*(f.Low-1), 100*(f.High-1))
}

// Advice says what would decide some inconclusive findings.
func Advice(undecided []Finding) string {
	most := 0
	for _, f := range undecided {
		if f.BlocksNeeded == 0 {
			return fmt.Sprintf("At this spread even %d blocks would not decide %s: use a quieter host, or more samples.", paired.MostBlocks, f.Metric)
		}
		most = max(most, f.BlocksNeeded)
	}
	return fmt.Sprintf("At this ratio and spread, a new run with about -blocks %d would decide.", most)
}

// Tone is how good a verdict's news is.
func Tone(v paired.Verdict) page.Tone {
	return map[paired.Verdict]page.Tone{
		paired.Passed: page.Good, paired.Regressed: page.Bad, paired.Inconclusive: page.Warning, paired.NoVerdict: page.Warning,
	}[v]
}

// listed names the first few findings, each with its detail.
func (r *Result) listed(findings []Finding, detail func(Finding) string) string {
	const most = 3
	var names []string
	for _, f := range findings[:min(len(findings), most)] {
		name := f.Metric
		if r.severalCells() {
			name += " (" + f.Cell.String() + ")"
		}
		names = append(names, name+detail(f))
	}
	if len(findings) > most {
		names = append(names, fmt.Sprintf("and %d more", len(findings)-most))
	}
	return strings.Join(names, ", ")
}

func (r *Result) severalCells() bool { return len(r.Blocks) > r.Config.Blocks }

// subjects repeats the verdict, since verify compares tables and not prose.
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

func (r *Result) warnings() (blocks []page.Block) {
	warn := func(applies bool, title, text string) {
		if applies {
			blocks = append(blocks, page.Notice{Tone: page.Warning, Title: title, Text: text})
		}
	}
	binaries := r.Provenance.Binaries()
	warn(len(binaries) == 2 && binaries[0] == binaries[1], "Both sides built to the same binary.", "Any difference between them is noise.")
	warn(r.Config.GateWarning() != "", "The gate is wide.", r.Config.GateWarning())
	var disturbed int
	var unlike []string
	for _, block := range r.Blocks {
		if block.Base.Noise.Disturbance()+block.Subject.Noise.Disturbance() != "" {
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

func (r *Result) method() []page.Block {
	c := r.Config
	return []page.Block{page.Heading("How it is judged"), page.List{
		fmt.Sprintf("A trial is one cell in a new engine process on new fixtures: %s, %s of each kind, %s, and up to %s changed %s.",
			page.Plural(c.MetadataSamples, "fork"), page.Plural(c.ReadSamples, "read"), page.Plural(c.WorkflowSamples, "sandbox run"),
			page.Plural(c.DivergenceDocs, "document"), page.Plural(c.DivergenceRounds, "time")),
		fmt.Sprintf("A block is one trial of each side, back to back on one deployment. The order is balanced, and shuffled from the seed %d.", c.Seed),
		"The ratio is the geometric mean, over the blocks, of the engine's median divided by the base's. Its interval is a paired t interval " +
			"of the logarithms. Each side's time is the geometric mean of its medians. Tail latency and storage are not judged.",
		fmt.Sprintf("Regressed: the one-sided p is below 0.05 / %d gated = %.2g, and the slowdown is at least %v%%. "+
			"Else passed: the 95%% interval ends below +%v%%. Else inconclusive.", len(c.Gate), c.Rule().Significance(), c.RegressPercent, c.PassPercent),
	}}
}
