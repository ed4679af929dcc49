package compare

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// Check implements suite.Result.
func (r *Result) Check() []string {
	switch err := r.Config.Validate(); {
	case err != nil:
		return []string{"config: " + err.Error()}
	case r.Provenance.Engine == nil || r.Provenance.Base == nil:
		return []string{"the provenance does not name both an engine and a base"}
	case r.Method != r.Config.method() && (r.Method != bundle.PairedT || r.Config.Sequential()):
		return []string{fmt.Sprintf("the method is %q, and the configuration implies %q", r.Method, r.Config.method())}
	}
	if problems := slices.Concat(r.CheckAudit(r.Config.SkipAudit), r.checkBlocks(), r.checkWork()); len(problems) > 0 {
		return problems
	}
	return r.checkFindings()
}

// checkBlocks demands each block that was due, and no other.
func (r *Result) checkBlocks() []string {
	t := newTally(r.Config, r.Metrics, r.Method)
	if due := len(t.foreseen()); !r.Config.Sequential() && len(r.Blocks) != due {
		return []string{fmt.Sprintf("it has %d blocks, and the configuration implies %d", len(r.Blocks), due)}
	}
	for i := range r.Blocks {
		if problems := t.check(&r.Blocks[i]); len(problems) > 0 {
			return problems
		}
		t.add(&r.Blocks[i])
	}
	if slot, due := t.next(); due {
		return []string{fmt.Sprintf("it stops after %d blocks, where %s was due", len(r.Blocks), slot)}
	}
	return nil
}

// check names what keeps a block from being the next one.
func (t *tally) check(block *Block) (problems []string) {
	slot, due := t.next()
	switch {
	case !due:
		return []string{fmt.Sprintf("%s comes after the comparison had ended", block.Slot)}
	case block.Slot != slot || block.Base.Cell != slot.Cell || block.Subject.Cell != slot.Cell:
		return []string{fmt.Sprintf("the blocks are out of order: %s stands where %s is due", block.Slot, slot)}
	case !slices.Contains(t.mayStart(slot), block.First) || block.Seconds < 0:
		return []string{fmt.Sprintf("%s has the wrong side first for the seed, or a negative length", slot)}
	}
	for _, side := range sides {
		for _, problem := range block.trial(side).Check(t.config.Config, t.dueMetrics(slot), false) {
			problems = append(problems, fmt.Sprintf("block %d of the %s: %s", slot.Number, side, problem))
		}
	}
	return problems
}

// mayStart lists the sides that can have gone first. It matters where whole trials took turns.
func (t *tally) mayStart(slot Slot) []bundle.Side {
	if t.method != bundle.PairedT {
		return sides
	}
	stream := uint64(slices.Index(t.config.Matrix(), slot.Cell))
	if paired.BaseFirst(t.config.Blocks, t.config.Seed, stream)[slot.Number-1] {
		return []bundle.Side{bundle.Base}
	}
	return []bundle.Side{bundle.Subject}
}

// checkWork demands the counts of every gated cell, since leaving them out could hide a regression.
func (r *Result) checkWork() []string {
	for _, pair := range r.Config.Gate {
		counted, _ := workflow.HasWork(pair.Metric)
		if _, _, found := r.workOf(pair); counted && !found && r.Method != bundle.PairedT {
			return []string{fmt.Sprintf("it lacks the work of %s in %s", pair.Metric, pair.Cell)}
		}
	}
	return nil
}

func (r *Result) checkFindings() (problems []string) {
	findings, verdict := r.judge()
	if r.Verdict != verdict {
		problems = append(problems, fmt.Sprintf("the verdict is %q, but the samples give %q", r.Verdict, verdict))
	}
	if len(r.Findings) != len(findings) {
		return append(problems, fmt.Sprintf("it has %d findings, and the samples give %d", len(r.Findings), len(findings)))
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
	alike := near(f.Ratio, other.Ratio) && near(f.Low, other.Low) && near(f.High, other.High) && near(f.P, other.P)
	f.Estimate = other.Estimate
	return alike && f == other
}

func (f Finding) String() string {
	return fmt.Sprintf("%s@%s %+v: %s", f.Name(), f.ID(), f.Estimate, f.verdictText())
}
