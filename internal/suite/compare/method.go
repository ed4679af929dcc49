package compare

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/source/frozen"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/progress"
)

// DryRun says what a run in dir would compare, and how. It reads both sources, and writes nothing.
func DryRun(ctx context.Context, c Config, engines map[bundle.Side]suite.Checkout, dir string) (facts page.Facts, err error) {
	for _, side := range sides {
		tree, err := frozen.Engine(ctx, engines[side], archive.Store{}, dir)
		if err != nil {
			return nil, fmt.Errorf("the %s: %w", side, err)
		}
		facts = append(facts, page.Fact{Name: "The " + string(side), Value: tree.Engine.Revision()})
	}
	return append(facts, c.Facts()...), nil
}

// Facts says what a comparison will do.
func (c Config) Facts() page.Facts {
	var cells, gate []string
	for _, cell := range c.Matrix() {
		cells = append(cells, cell.String())
	}
	for _, pair := range c.Gate {
		name := pair.Name()
		if len(cells) > 1 {
			name += "@" + pair.ID()
		}
		gate = append(gate, name)
	}
	blocks := fmt.Sprintf("%d of each cell", c.Blocks)
	switch {
	case c.Sequential() && len(c.sampledGate())+len(c.Budgets) == 0:
		blocks = "none, since only counts are gated"
	case c.Sequential():
		blocks = fmt.Sprintf("from %d of each cell until decided; at most %d, and none starts after %s",
			paired.LeastBlocks, c.MaxBlocks, c.TimeBudget)
	}
	return append(page.Facts{
		{Name: "Cells", Value: strings.Join(cells, "; ")},
		{Name: "Gated", Value: strings.Join(gate, ", ")},
		{Name: "Sizes", Value: fmt.Sprintf("regressed from +%v%%, passed below +%v%%", c.RegressPercent, c.PassPercent)},
		{Name: "A block", Value: c.workload()},
		{Name: "Blocks", Value: blocks},
		{Name: "Rough least time", Value: progress.Duration(c.LeastTime()) + " with the baseline on two cores, after building"},
	}, c.WorkloadFacts()...)
}

// LeastTime is roughly how long the counts and the blocks that are sure to be measured take.
func (c Config) LeastTime() (total time.Duration) {
	for _, cell := range c.Matrix() {
		total += c.Estimate(cell)
	}
	for _, slot := range newTally(c, c.Metrics(), c.method()).foreseen() {
		total += 2 * c.Estimate(slot.Cell)
	}
	return total
}

func (c Config) workload() string {
	text := fmt.Sprintf("%s, %s of each kind, %s, and up to %s changed %s",
		page.Plural(c.MetadataSamples, "fork"), page.Plural(c.ReadSamples, "read"), page.Plural(c.WorkflowSamples, "sandbox run"),
		page.Plural(c.DivergenceDocs, "document"), page.Plural(c.DivergenceRounds, "time"))
	if c.Repeats > 1 {
		text += fmt.Sprintf("; the import, the snapshots and the divergence are taken %d times", c.Repeats)
	}
	return text
}

func (r *Result) method() []page.Block {
	c := r.Config
	steps := page.List{"In a block, each side has a new engine process and new fixtures, on one deployment, for " + c.workload() + "."}
	if r.Method == bundle.PairedT {
		steps = append(steps, fmt.Sprintf("The sides go back to back, in a balanced order that is shuffled from the seed %d. "+
			"A block's value is the logarithm of the engine's median over the base's.", c.Seed))
	} else {
		steps = append(steps, fmt.Sprintf("The sides take turns at each call, as A B B A A B, and each waits until the other is idle. "+
			"A coin with the seed %d picks who starts. A block's value is the mean of the logarithms of the paired ratios, "+
			"without the lowest and the highest fifth. Where more is better, the ratio is turned over.", c.Seed))
	}
	if c.Sequential() {
		steps = append(steps, fmt.Sprintf("Blocks go on until every gated metric is decided, by a test that stays valid however often "+
			"it is looked at. Regressed: clearly slower, and by %v%% or more; a comparison raises a false alarm less than once in 100. "+
			"Passed: +%v%% is ruled out. The ratio is the Hodges-Lehmann estimate, and each end of its interval is right 19 times in 20.",
			c.RegressPercent, c.PassPercent))
	} else {
		steps = append(steps, fmt.Sprintf("The ratio comes from the mean of those values, with a 95%% t interval. Regressed: the one-sided "+
			"p is below 0.05 / %d gated, and the slowdown is at least %v%%. Else passed: the interval ends below +%v%%. Else inconclusive.",
			c.Rule().Gated, c.RegressPercent, c.PassPercent))
	}
	if r.Method != bundle.PairedT {
		steps = append(steps, fmt.Sprintf("A gated metric has also regressed if a call examines %d times the documents, and at least "+
			"%d more. A gated count has if it grew by more than %v%%.", scanFactor, scanDocuments, 100*bundle.CountTolerance))
	}
	for _, fact := range c.WorkloadFacts() {
		steps = append(steps, fact.Name+": "+fact.Value+".")
	}
	return []page.Block{
		page.Heading("How it is judged"),
		append(steps, "Each side's figure is the geometric mean of its blocks' medians. Tail latency, and what is listed under Storage, are not judged."),
	}
}
