package compare

import (
	"fmt"

	"gonum.org/v1/gonum/floats/scalar"
)

// Check implements suite.Result.
func (r *Result) Check() []string {
	if err := r.Config.Validate(); err != nil {
		return []string{"config: " + err.Error()}
	}
	if r.Provenance.Engine == nil || r.Provenance.Base == nil {
		return []string{"the provenance does not name both an engine and a base"}
	}
	if problems := r.checkBlocks(); len(problems) > 0 {
		return problems
	}
	return r.checkFindings()
}

// checkBlocks demands the schedule that the seed gives, which is a balanced one.
func (r *Result) checkBlocks() (problems []string) {
	if due := r.Config.Blocks * len(r.Config.Matrix()); len(r.Blocks) != due {
		return []string{fmt.Sprintf("it has %d blocks, and the configuration implies %d", len(r.Blocks), due)}
	}
	for i, slot := range r.Config.schedule() {
		block := &r.Blocks[i]
		if block.Slot != slot || block.Base.Cell != slot.Cell || block.Subject.Cell != slot.Cell {
			problems = append(problems, fmt.Sprintf("entry %d of the blocks is not what the seed's balanced order gives: %s", i+1, slot))
			continue
		}
		for _, side := range sides {
			for _, problem := range block.trial(side).Check(r.Config.Config, false) {
				problems = append(problems, fmt.Sprintf("block %d of the %s: %s", slot.Number, side, problem))
			}
		}
	}
	return problems
}

func (r *Result) checkFindings() (problems []string) {
	findings, verdict := r.judge()
	if r.Verdict != verdict {
		problems = append(problems, fmt.Sprintf("the verdict is %q, but the samples give %q", r.Verdict, verdict))
	}
	if len(r.Findings) != len(findings) {
		return append(problems, fmt.Sprintf("it has %d findings, and the configuration implies %d", len(r.Findings), len(findings)))
	}
	for i, want := range findings {
		if stated := r.Findings[i]; !stated.agrees(want) {
			problems = append(problems, fmt.Sprintf("finding %d is %s, but the samples give %s", i+1, stated, want))
		}
	}
	return problems
}

// agrees allows for the last digits, in which processors' logarithms differ.
func (f Finding) agrees(other Finding) bool {
	near := func(a, b float64) bool { return scalar.EqualWithinAbsOrRel(a, b, 1e-9, 1e-9) }
	return f.Pair == other.Pair && f.Verdict == other.Verdict && f.BlocksNeeded == other.BlocksNeeded &&
		near(f.Ratio, other.Ratio) && near(f.Low, other.Low) && near(f.High, other.High) && near(f.P, other.P)
}

func (f Finding) String() string {
	return fmt.Sprintf("%s@%s %+v: %s", f.Metric, f.ID(), f.Estimate, f.verdictText())
}
