package compare

import (
	"fmt"
	"slices"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite"
)

// Result is raw.json.
type Result struct {
	bundle.Header
	Config   Config         `json:"config"`
	Verdict  paired.Verdict `json:"verdict"`
	Findings []Finding      `json:"findings"`
	Blocks   []Block        `json:"blocks"`
}

// A Finding is what the blocks say of one pair: the engine's time over the base's.
type Finding struct {
	Pair
	paired.Estimate
	// Verdict is empty for a pair that is not gated.
	Verdict paired.Verdict `json:"verdict,omitempty"`
	// BlocksNeeded is set for an inconclusive pair, unless it is past the limit of -blocks.
	BlocksNeeded int `json:"blocks_needed,omitempty"`
}

// Gated returns the findings that have a verdict.
func (r *Result) Gated() []Finding {
	return r.findings(func(f Finding) bool { return f.Verdict != "" })
}

func (r *Result) findings(keep func(Finding) bool) []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return !keep(f) })
}

// judge derives every finding, and the whole verdict, from the blocks.
func (r *Result) judge() (findings []Finding, overall paired.Verdict) {
	rule, gated, medians := r.Config.Rule(), pairSet(r.Config.Gate), r.medians()
	var verdicts []paired.Verdict
	for _, pair := range r.Config.pairs() {
		var logs []float64
		for i, base := range medians[pair].base {
			logs = append(logs, paired.LogRatio([]float64{base}, medians[pair].subject[i:i+1]))
		}
		evidence := paired.Weigh(logs)
		finding := Finding{Pair: pair, Estimate: evidence.Estimate()}
		if gated[pair] {
			finding.Verdict = rule.Judge(evidence)
			verdicts = append(verdicts, finding.Verdict)
		}
		if finding.Verdict == paired.Inconclusive {
			finding.BlocksNeeded = rule.BlocksNeeded(evidence)
		}
		findings = append(findings, finding)
	}
	return findings, paired.Overall(verdicts)
}

// trials holds each side's medians of one pair, block by block.
type trials struct{ base, subject []float64 }

func (r *Result) medians() map[Pair]trials {
	medians := map[Pair]trials{}
	for _, block := range r.Blocks {
		for metric, base := range block.Base.Summaries {
			pair := Pair{block.Cell, metric}
			earlier := medians[pair]
			medians[pair] = trials{append(earlier.base, base.P50), append(earlier.subject, block.Subject.Summaries[metric].P50)}
		}
	}
	return medians
}

// Outline implements suite.Result.
func (r *Result) Outline() suite.Outline {
	outline := suite.Outline{
		Subject:  r.Provenance.Engine.Label() + " against " + r.Provenance.Base.Label(),
		Scope:    fmt.Sprintf("%s, in %s", r.Verdict, r.scope()),
		ExitCode: map[paired.Verdict]int{paired.Passed: 0, paired.Regressed: 3, paired.Inconclusive: 4, paired.NoVerdict: 4}[r.Verdict],
	}
	for _, block := range r.Blocks {
		for _, side := range sides {
			for _, figure := range block.trial(side).Figures() {
				figure.Case += "/side=" + string(side)
				outline.Figures = append(outline.Figures, figure)
			}
		}
	}
	return outline
}

func (r *Result) scope() string {
	blocks, cells := page.Plural(r.Config.Blocks, "block"), r.Config.Matrix()
	if len(cells) == 1 {
		return fmt.Sprintf("%s of one cell: %s", blocks, cells[0])
	}
	return fmt.Sprintf("%s of each of %d cells", blocks, len(cells))
}
