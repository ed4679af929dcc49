package compare

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// fewestBlocks is the least that gives an interval. No budget cuts a cell shorter.
const fewestBlocks = 2

// sides has the base first, which is how benchstat tells its reference.
var sides = []bundle.Side{bundle.Base, bundle.Subject}

// A Slot is a block's place in the schedule.
type Slot struct {
	Cell   workflow.Cell `json:"cell"`
	Number int           `json:"number"` // from 1, within the cell
}

func (s Slot) id() string { return fmt.Sprintf("%s-block-%d", s.Cell.ID(), s.Number) }

func (s Slot) String() string { return fmt.Sprintf("%s, block %d", s.Cell, s.Number) }

// A Block is one trial of each side, taken in turns. It is the unit that a run
// keeps, so a resumed run never pairs trials from different times.
type Block struct {
	Slot
	First bundle.Side `json:"first"`
	// Seconds is how long the block took, which counts against the budget.
	Seconds float64           `json:"seconds,omitempty"`
	Base    workflow.Scenario `json:"base"`
	Subject workflow.Scenario `json:"engine"`
}

func (b *Block) trial(side bundle.Side) *workflow.Scenario {
	if side == bundle.Base {
		return &b.Base
	}
	return &b.Subject
}

// logRatios returns the block's one value for each metric that it sampled. Above 0 is worse.
func (b *Block) logRatios(metrics []bundle.Metric, method string) map[string]float64 {
	logs, base, subject := map[string]float64{}, b.Base.Values(), b.Subject.Values()
	for _, metric := range b.Base.Sampled(metrics) {
		name := metric.Name
		if method == bundle.PairedT { // whole trials took turns, so their samples are not paired
			base[name], subject[name] = []float64{b.Base.Summaries[name].P50}, []float64{b.Subject.Summaries[name].P50}
		}
		if logs[name] = paired.LogRatio(base[name], subject[name]); metric.Better == bundle.Higher {
			logs[name] = -logs[name]
		}
	}
	return logs
}

// coin returns the coin that picks who starts each phase of a block.
func (c Config) coin(slot Slot) *rand.Rand {
	return rand.New(rand.NewPCG(c.Seed, uint64(slices.Index(c.Matrix(), slot.Cell))<<32|uint64(slot.Number)))
}

// A tally follows the blocks in their order, and says which is due next. A run measures
// by it, and verify replays it, so a bundle cannot have stopped where it pleased.
type tally struct {
	config  Config
	metrics []bundle.Metric
	method  string

	taken   map[workflow.Cell]int
	seconds float64
	values  map[Pair][]float64
	// sequences has the gated pairs of a sequential comparison.
	sequences map[Pair]*paired.Sequence
}

func newTally(config Config, metrics []bundle.Metric, method string) *tally {
	t := &tally{
		config: config, metrics: metrics, method: method,
		taken: map[workflow.Cell]int{}, values: map[Pair][]float64{}, sequences: map[Pair]*paired.Sequence{},
	}
	if rule := config.Rule(); config.Sequential() {
		for _, pair := range config.sampledGate() {
			t.sequences[pair] = rule.Sequence()
		}
	}
	return t
}

func (t *tally) add(block *Block) {
	t.taken[block.Cell]++
	t.seconds += block.Seconds
	for metric, value := range block.logRatios(t.metrics, t.method) {
		pair := Pair{Cell: block.Cell, Metric: metric}
		t.values[pair] = append(t.values[pair], value)
		if sequence := t.sequences[pair]; sequence != nil {
			sequence.Add(value)
		}
	}
}

// undecided lists the gated pairs whose verdict more blocks could change.
func (t *tally) undecided() []Pair {
	return slices.DeleteFunc(t.config.sampledGate(), func(p Pair) bool { return t.config.Sequential() && t.sequences[p].Settled() })
}

func (t *tally) overBudget() bool { return t.seconds >= t.config.TimeBudget.Seconds() }

// only names the metrics that a block is to sample, or is nil for all of them. Later blocks
// sample only what is undecided, or has too few samples yet for its budget.
func (t *tally) only(slot Slot) []string {
	if !t.config.OnlyGated && (!t.config.Sequential() || slot.Number <= paired.LeastBlocks && len(t.sequences) > 0) {
		return nil
	}
	metrics := metricsOf(t.undecided(), slot.Cell)
	for _, metric := range t.config.Unjudged(slot.Cell, slot.Number-1) {
		if !slices.Contains(metrics, metric) {
			metrics = append(metrics, metric)
		}
	}
	return metrics
}

// dueMetrics returns the metrics that a block holds, with those that share their phases.
func (t *tally) dueMetrics(slot Slot) []bundle.Metric {
	only := t.only(slot)
	if only == nil {
		return t.metrics
	}
	return workflow.Script{Config: t.config.Config, Only: only}.Metrics()
}

// wants reports whether a block is to be measured, if it is its cell's next.
func (t *tally) wants(slot Slot) bool {
	switch only := t.only(slot); {
	case only != nil && len(only) == 0:
		return false
	case !t.config.Sequential():
		return slot.Number <= t.config.Blocks
	}
	return slot.Number <= fewestBlocks || slot.Number <= t.config.MaxBlocks && !t.overBudget()
}

// next returns the block that is due. A fixed number of blocks goes cell by cell. Otherwise the
// gated cells take turns, so that the budget is not all spent on the first, and then the others do.
func (t *tally) next() (slot Slot, due bool) {
	place := func(s Slot) int {
		if !slices.ContainsFunc(t.config.Gate, func(p Pair) bool { return p.Cell == s.Cell }) {
			return paired.MostBlocks + s.Number
		}
		return s.Number
	}
	for _, cell := range t.config.Matrix() {
		candidate := Slot{cell, t.taken[cell] + 1}
		if (!due || t.config.Sequential() && place(candidate) < place(slot)) && t.wants(candidate) {
			slot, due = candidate, true
		}
	}
	return slot, due
}

// foreseen lists the next block, and those after it that no result can call off.
func (t *tally) foreseen() (slots []Slot) {
	ahead := *t
	ahead.taken = maps.Clone(t.taken)
	for slot, due := ahead.next(); due; slot, due = ahead.next() {
		if len(slots) > 0 && t.config.Sequential() && slot.Number > paired.LeastBlocks {
			break
		}
		slots = append(slots, slot)
		ahead.taken[slot.Cell]++
	}
	return slots
}
