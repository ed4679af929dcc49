package filesync

import (
	"slices"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/compare"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/host"
)

// A Comparison is the content of raw.json, for a comparison of two tools. It is laid out
// like a sync run's, and not as a compare.File, so that one reader serves for the rounds of both.
type Comparison struct {
	bundle.Header
	Config  CompareConfig  `json:"config"`
	Verdict paired.Verdict `json:"verdict"`
	// Findings has those of the metrics, and then the checks.
	Findings   []Finding  `json:"findings"`
	Conditions Conditions `json:"conditions"`
	Blocks     []Block    `json:"blocks"`
	// Tools has the base and then the tool, each with one round for each block.
	Tools []ToolResult `json:"tools"`
}

// A Block is one round of each tool, taken in turns. The rounds are listed with their tools.
type Block struct {
	// Seconds is how long it took, which counts against the budget.
	Seconds float64     `json:"seconds"`
	Noise   *host.Noise `json:"noise,omitempty"`
}

// A Finding is a compare.Finding or a compare.Check.
type Finding struct {
	// Of names a metric, the validation, or a hazard by its id.
	Of       string          `json:"of"`
	Verdict  paired.Verdict  `json:"verdict,omitempty"`
	Estimate paired.Estimate `json:"estimate,omitzero"`
	Exact    bool            `json:"exact,omitempty"`
	// Detail says what is newly wrong.
	Detail string `json:"detail,omitempty"`
}

// completed lays out what a run has measured. described is the sync run's result, without its rounds.
func (c *Comparison) completed(described *Result, measured *compare.File[Round]) *Comparison {
	whole := &Comparison{Header: described.Header, Config: c.Config, Conditions: described.Conditions, Tools: described.Tools}
	whole.Metrics, whole.Method = measured.Metrics, measured.Method
	for i := range whole.Tools {
		whole.Tools[i].Hazards = c.Tools[i].Hazards
	}
	for _, block := range measured.Records {
		whole.Blocks = append(whole.Blocks, Block{block.Seconds, block.Subject.Noise})
		block.Subject.Noise = nil
		whole.Tools[base].Rounds = append(whole.Tools[base].Rounds, block.Base)
		whole.Tools[subject].Rounds = append(whole.Tools[subject].Rounds, block.Subject)
	}
	whole.Findings, whole.Verdict = findingsOf(&measured.Result), measured.Verdict
	return whole
}

func findingsOf(r *compare.Result) (findings []Finding) {
	for _, f := range slices.Concat(r.Findings, r.Watched) {
		findings = append(findings, Finding{Of: f.Name(), Verdict: f.Verdict, Estimate: f.Estimate, Exact: f.Exact})
	}
	for _, check := range r.Checks {
		if check.Verdict == paired.Passed {
			check.Detail = ""
		}
		findings = append(findings, Finding{Of: check.Of, Verdict: check.Verdict, Detail: check.Detail})
	}
	return findings
}

// config returns the comparison's configuration as package compare takes it.
func (c *Comparison) config() compare.Config {
	options := c.Config.Options
	options.OnlyGated = true // a block has every step anyway, so none is taken for the sake of what is not gated
	options.EndsAtRegression = options.LeastBlocks == 0
	for _, name := range slices.Concat(c.Config.Gate, namesOf(c.Config.counts())) {
		options.Gate = append(options.Gate, compare.Pair{Metric: name})
	}
	return compare.Config{Options: options, Contest: contest{c}}
}

// Comparison implements compare.Stored. It judges the rounds anew.
func (c *Comparison) Comparison() *compare.Result {
	r := &compare.Result{Header: c.Header, Config: c.config()}
	for n, block := range c.Blocks {
		rounds := compare.BlockOf[Round]{
			Slot: compare.Slot{Number: n + 1}, First: bundle.Base, Seconds: block.Seconds,
			Base: c.Tools[base].Rounds[n], Subject: c.Tools[subject].Rounds[n],
		}
		if block.Noise != nil {
			rounds.Subject.Noise = new(*block.Noise)
			rounds.Subject.Noise.AllSeen = true // which earlier bundles leave unsaid
		}
		r.Blocks = append(r.Blocks, rounds.Trials())
	}
	r.Judge()
	return r
}

// sideBySide returns the same rounds as the result of a sync run.
func (c *Comparison) sideBySide() *Result {
	r := &Result{Header: c.Header, Config: c.Config.both(), Conditions: c.Conditions, Tools: c.Tools}
	r.Config.Repeat, r.withoutStarts = len(c.Blocks), !c.Config.takesStarts()
	return r
}

// Check implements suite.Result. It works the findings out again, and when the run had to stop.
func (c *Comparison) Check() []string {
	if err := c.Config.Check(); err != nil {
		return []string{"config: " + err.Error()}
	}
	problems := c.sideBySide().checkTools()
	problems.Unless(len(c.Blocks) <= paired.MostBlocks, "has %d blocks", len(c.Blocks))
	for _, t := range c.Tools {
		uncounted := slices.ContainsFunc(t.Rounds, func(r Round) bool {
			return slices.ContainsFunc(r.Steps, func(s Step) bool {
				return s.Traffic == nil || min(s.Traffic.Uploaded, s.Traffic.Downloaded, int64(s.Traffic.requestCount())) < 0
			})
		})
		problems.Unless(!uncounted || c.Config.counts() == nil, "%s: a step has no counts", t.Name)
	}
	if problems != nil {
		return problems
	}
	want := c.Comparison()
	problems = want.CheckBlocks()
	problems.Unless(slices.EqualFunc(c.Findings, findingsOf(want), Finding.agrees), "the findings are not those that the rounds give")
	problems.Unless(c.Verdict == want.Verdict, "the verdict is %q, and the rounds give %q", c.Verdict, want.Verdict)
	return problems
}

func (f Finding) agrees(want Finding) bool {
	near := compare.Near(f.Estimate, want.Estimate)
	f.Estimate = want.Estimate
	return near && f == want
}

// Outline implements suite.Result.
func (c *Comparison) Outline() suite.Outline { return c.Comparison().Outline() }

// AmendOutline implements compare.Reporter. It names the cases as a sync run does.
func (c contest) AmendOutline(r *compare.Result, outline *suite.Outline) {
	run := c.of.sideBySide()
	outline.Scope += " on the " + c.of.Config.Profile + " vault"
	outline.Conditions, outline.Figures = run.conditions(), nil
	for _, q := range c.of.Config.quantities() {
		for i, side := range compare.Sides {
			for _, block := range r.Blocks {
				for _, value := range block.Of(side).Samples[q.Name] {
					outline.Figures = append(outline.Figures, bundle.Figure{Case: run.caseOf(run.Tools[i]), Metric: q.Name, Value: value, Unit: q.Unit})
				}
			}
		}
	}
	for i := range outline.Verdicts {
		outline.Verdicts[i].Case = run.caseOf(run.Tools[subject])
	}
}
