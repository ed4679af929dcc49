// Package compare measures two engines in interleaved blocks of the workflow,
// and says whether one got slower.
package compare

import (
	"errors"
	"flag"
	"fmt"
	"time"

	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// Config is the workload of each trial, and how the trials are judged.
type Config struct {
	workflow.Config
	Blocks         int     `json:"blocks"`
	Seed           uint64  `json:"seed"`
	RegressPercent float64 `json:"regress_percent"`
	PassPercent    float64 `json:"pass_percent"`
	Gate           []Pair  `json:"gate"`
}

// A Pair is one metric of one cell.
type Pair struct {
	workflow.Cell
	Metric string `json:"metric"`
}

// Default returns one small cell, with nothing gated yet.
func Default() Config {
	w := workflow.Default()
	w.Sizes, w.Concurrency, w.Depths = workflow.List{1000}, workflow.List{1}, workflow.List{1}
	w.WorkflowSamples, w.ReadSamples, w.Timeout = 10, 20, 2*time.Hour
	return Config{Config: w, Blocks: 20, RegressPercent: 5, PassPercent: 10}
}

// Flags declares the flags of all but the gate, with c's values as their defaults.
func (c *Config) Flags(flags *flag.FlagSet) {
	c.Config.Flags(flags)
	flags.IntVar(&c.Blocks, "blocks", c.Blocks, fmt.Sprintf("pairs of trials in each cell; a verdict takes %d", paired.LeastBlocks))
	flags.Uint64Var(&c.Seed, "seed", c.Seed, "seed of the order of the sides in each block (default: a new one)")
	flags.Float64Var(&c.RegressPercent, "regress-percent", c.RegressPercent, "least slowdown that counts as a regression")
	flags.Float64Var(&c.PassPercent, "pass-percent", c.PassPercent, "slowdown that the interval must rule out for a pass")
}

// Validate names the first flag whose value cannot be run.
func (c Config) Validate() error {
	const mostPercent = 10_000
	switch err := c.Config.Validate(); {
	case err != nil:
		return err
	case c.Shard != nil:
		return errors.New("a comparison has no shards")
	case c.Blocks < 2 || c.Blocks > paired.MostBlocks:
		return fmt.Errorf("-blocks must be from 2 to %d, not %d", paired.MostBlocks, c.Blocks)
	case !(c.RegressPercent >= 0 && c.RegressPercent <= mostPercent):
		return fmt.Errorf("-regress-percent must be from 0 to %d, not %v", mostPercent, c.RegressPercent)
	case !(c.PassPercent > 0 && c.PassPercent <= mostPercent):
		return fmt.Errorf("-pass-percent must be above 0 and at most %d, not %v", mostPercent, c.PassPercent)
	case c.PassPercent < c.RegressPercent:
		return fmt.Errorf("-pass-percent is %v, and must be at least -regress-percent, %v: a slowdown between the two could never be decided",
			c.PassPercent, c.RegressPercent)
	}
	return c.validateGate()
}

// Rule returns the rule by which the gated pairs are judged.
func (c Config) Rule() paired.Rule {
	return paired.Rule{Gated: len(c.Gate), Regress: 1 + c.RegressPercent/100, Pass: 1 + c.PassPercent/100}
}
