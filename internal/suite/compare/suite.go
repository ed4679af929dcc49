package compare

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// Kind is the suite's entry in the wiring.
var Kind = suite.Kind{Name: "compare", Open: open, NewResult: func() suite.Result { return new(Result) }}

// A comparison counts each cell's work, measures blocks until the tally wants no
// more, and then profiles what regressed.
type comparison struct {
	run    *suite.Run
	config Config
	tally  *tally
	// kept are the blocks that the tally has seen.
	kept []suite.Cell
}

// A record is what one of those steps leaves. Only one of its parts is set.
type record struct {
	*Block
	Work    *Work    `json:"work,omitempty"`
	Profile *Profile `json:"profile,omitempty"`
}

// open takes the workflow's deployment and deadline, and puts its own steps in place of the cells.
func open(run *suite.Run) (suite.Suite, error) {
	c := &comparison{run: run}
	if err := json.Unmarshal(run.Plan.Config, &c.config); err != nil {
		return suite.Suite{}, err
	}
	s, err := workflow.Kind.Open(run)
	if err := cmp.Or(c.config.Validate(), err); err != nil {
		return suite.Suite{}, err
	}
	s.Needs = suite.Needs{Disk: 2 * s.Needs.Disk, Memory: 2 * s.Needs.Memory} // both sides are up at once
	s.Seed, s.Cells, s.Result = c.seed, c.steps, c.result
	return s, nil
}

func (c Config) method() string {
	if c.Sequential() {
		return bundle.TurnsSequential
	}
	return bundle.TurnsT
}

func (c *comparison) seed(ctx context.Context) error {
	if err := workflow.Probe(ctx, c.run, c.config.Config); err != nil {
		return err
	}
	for _, size := range c.config.Sizes {
		c.run.Progress.Logf("seed      %s", page.Plural(size, "document"))
		if err := c.run.SeedSource(ctx, size); err != nil {
			return err
		}
	}
	return nil
}

// steps lists the finished steps, and those that are known to follow.
func (c *comparison) steps() (steps []suite.Cell, err error) {
	if err := c.catchUp(); err != nil {
		return nil, err
	}
	for _, cell := range c.config.Matrix() {
		if !c.config.OnlyGated || len(metricsOf(c.config.Gate, cell)) > 0 {
			steps = append(steps, c.countingStep(cell))
		}
	}
	steps = append(steps, c.kept...)
	foreseen := c.tally.foreseen()
	for _, slot := range foreseen {
		steps = append(steps, c.blockStep(slot))
	}
	if len(foreseen) == 0 && c.config.Profile {
		for _, pair := range toProfile(c.tally.findings()) {
			steps = append(steps, c.profilingStep(pair))
		}
	}
	return steps, nil
}

// catchUp gives the tally the blocks that have been saved since it was last asked.
func (c *comparison) catchUp() error {
	if c.tally == nil { // only now is it known what the engines can do
		if err := c.config.narrow(c.run); err != nil {
			return err
		}
		c.tally = newTally(c.config, c.config.Metrics(), c.config.method())
	}
	for slot, due := c.tally.next(); due; slot, due = c.tally.next() {
		var block Block
		if found, err := c.run.Load(suite.CellKey(slot.id()), &block); err != nil || !found {
			return err
		}
		if problems := c.tally.check(&block); len(problems) > 0 {
			return fmt.Errorf("the run's record of %s is damaged: %s", slot, problems[0])
		}
		c.kept = append(c.kept, c.blockStep(slot))
		c.tally.add(&block)
	}
	return nil
}

func (c *comparison) countingStep(cell workflow.Cell) suite.Cell {
	script := workflow.Script{Config: c.config.Config, Cell: cell}
	if c.config.OnlyGated {
		script.Only = metricsOf(c.config.Gate, cell)
	}
	return suite.Cell{
		ID: cell.ID() + "-work", Title: cell.String() + ", counting work", Estimate: c.config.Estimate(cell),
		Measure: func(ctx context.Context) (_ any, err error) {
			work := Work{Cell: cell}
			if work.Base, err = workflow.Count(ctx, c.run, bundle.Base, script); err != nil {
				return nil, fmt.Errorf("the %s: %w", bundle.Base, err)
			}
			if work.Subject, err = workflow.Count(ctx, c.run, bundle.Subject, script); err != nil {
				return nil, fmt.Errorf("the %s: %w", bundle.Subject, err)
			}
			return record{Work: &work}, nil
		},
	}
}

func (c *comparison) blockStep(slot Slot) suite.Cell {
	title := slot.String()
	if c.config.Sequential() && slot.Number > paired.LeastBlocks {
		title += ", undecided: " + few(c.tally.only(slot))
	}
	return suite.Cell{
		ID: slot.id(), Title: title, Estimate: 2 * c.config.Estimate(slot.Cell),
		Measure: func(ctx context.Context) (any, error) {
			// Only the first block waits for the checkpoints that bring storage up to date.
			script := workflow.Script{
				Config: c.config.Config, Cell: slot.Cell, Only: c.tally.only(slot), Quick: slot.Number > 1, Status: title,
			}
			began := time.Now()
			trials, err := workflow.MeasureInTurns(ctx, c.run, script, c.config.coin(slot))
			return record{Block: &Block{slot, trials.First, time.Since(began).Seconds(), trials.Base, trials.Subject}}, err
		},
	}
}

func (c *comparison) result(header bundle.Header, steps []json.RawMessage) (suite.Result, error) {
	records, err := suite.Decode[record](steps)
	if err := cmp.Or(err, c.config.narrow(c.run)); err != nil {
		return nil, err
	}
	header.Metrics, header.Method = c.config.Metrics(), c.config.method()
	result := &Result{Header: header, Config: c.config, Blocks: []Block{}}
	for _, r := range records {
		switch {
		case r.Work != nil:
			result.Work = append(result.Work, *r.Work)
		case r.Profile != nil:
			result.Profiles = append(result.Profiles, *r.Profile)
		case r.Block != nil:
			result.Blocks = append(result.Blocks, *r.Block)
		}
	}
	result.Findings, result.Verdict = result.judge()
	return result, nil
}

// few joins the first few names, and counts the rest.
func few(names []string) string {
	const most = 3
	if len(names) > most {
		return fmt.Sprintf("%s, and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
