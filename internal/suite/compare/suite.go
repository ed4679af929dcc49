package compare

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// Kind is the suite's entry in the wiring.
var Kind = suite.Kind{Name: "compare", Open: open, NewResult: func() suite.Result { return new(Result) }}

// sides has the base first, which is how benchstat tells its reference.
var sides = []bundle.Side{bundle.Base, bundle.Subject}

// A Slot is a block's place in the schedule.
type Slot struct {
	Cell   workflow.Cell `json:"cell"`
	Number int           `json:"number"` // from 1, within the cell
	First  bundle.Side   `json:"first"`
}

func (s Slot) id() string { return fmt.Sprintf("%s-block-%d", s.Cell.ID(), s.Number) }

func (s Slot) String() string {
	return fmt.Sprintf("%s, block %d, %s first", s.Cell, s.Number, s.First)
}

// A Block is one trial of each side, back to back. It is the unit that a run
// keeps, so a resumed run never pairs trials from different times.
type Block struct {
	Slot
	Base    workflow.Scenario `json:"base"`
	Subject workflow.Scenario `json:"engine"`
}

func (b *Block) trial(side bundle.Side) *workflow.Scenario {
	if side == bundle.Base {
		return &b.Base
	}
	return &b.Subject
}

// schedule lists every block in the order of measuring, cell by cell.
func (c Config) schedule() (slots []Slot) {
	for stream, cell := range c.Matrix() {
		for i, baseFirst := range paired.BaseFirst(c.Blocks, c.Seed, uint64(stream)) {
			slot := Slot{cell, i + 1, bundle.Subject}
			if baseFirst {
				slot.First = bundle.Base
			}
			slots = append(slots, slot)
		}
	}
	return slots
}

type comparison struct {
	run    *suite.Run
	config Config
}

// open takes the workflow's deployment, needs and deadline, and puts blocks in place of its cells.
func open(run *suite.Run) (suite.Suite, error) {
	c := comparison{run: run}
	if err := json.Unmarshal(run.Plan.Config, &c.config); err != nil {
		return suite.Suite{}, err
	}
	s, err := workflow.Kind.Open(run)
	if err := cmp.Or(c.config.Validate(), err); err != nil {
		return suite.Suite{}, err
	}
	s.Seed, s.Cells, s.Result = c.seed, suite.Fixed(c.cells()), c.result
	return s, nil
}

func (c comparison) cells() (cells []suite.Cell) {
	for _, slot := range c.config.schedule() {
		cells = append(cells, suite.Cell{
			ID: slot.id(), Title: slot.String(), Estimate: 2 * c.config.Estimate(slot.Cell),
			Measure: func(ctx context.Context) (any, error) { return c.measure(ctx, slot) },
		})
	}
	return cells
}

func (c comparison) seed(ctx context.Context) error {
	seeded := map[int]bool{}
	for _, slot := range c.config.schedule() {
		if size := slot.Cell.Documents; !seeded[size] && !c.run.Measured(slot.id()) {
			seeded[size] = true
			c.run.Progress.Logf("seed      %s", page.Plural(size, "document"))
			if err := c.run.SeedSource(ctx, size); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c comparison) measure(ctx context.Context, slot Slot) (block Block, err error) {
	block.Slot = slot
	order := sides
	if slot.First == bundle.Subject {
		order = []bundle.Side{bundle.Subject, bundle.Base}
	}
	for _, side := range order {
		if *block.trial(side), err = workflow.Measure(ctx, c.run, side, c.config.Config, slot.Cell); err != nil {
			return Block{}, fmt.Errorf("the %s: %w", side, err)
		}
	}
	return block, nil
}

func (c comparison) result(header bundle.Header, cells []json.RawMessage) (suite.Result, error) {
	blocks, err := suite.Decode[Block](cells)
	if err != nil {
		return nil, err
	}
	result := &Result{Header: header, Config: c.config, Blocks: blocks}
	result.Findings, result.Verdict = result.judge()
	return result, nil
}
