package compare

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// everyMetric stands for all fourteen in a gate.
const everyMetric = "all"

// SetGate reads a list of METRIC, for that metric of every cell, and
// METRIC@CELL. An empty list means every metric of the first cell.
func (c *Config) SetGate(list string) error {
	if err := c.Config.Validate(); err != nil {
		return err
	}
	if list == "" {
		list = everyMetric + "@" + c.Matrix()[0].ID()
	}
	wanted := map[Pair]bool{}
	for entry := range strings.SplitSeq(list, ",") {
		pairs, err := c.gateEntry(entry)
		if err != nil {
			return err
		}
		for _, pair := range pairs {
			wanted[pair] = true
		}
	}
	c.Gate = slices.DeleteFunc(c.pairs(), func(p Pair) bool { return !wanted[p] })
	return nil
}

func (c Config) gateEntry(entry string) ([]Pair, error) {
	metric, cell, oneCell := strings.Cut(strings.ToLower(entry), "@")
	metric, cell = strings.TrimSpace(metric), strings.TrimSpace(cell)
	pairs := slices.DeleteFunc(c.pairs(), func(p Pair) bool {
		return metric != everyMetric && metric != p.Metric && metric+"_ms" != p.Metric
	})
	if len(pairs) == 0 {
		return nil, fmt.Errorf("%q is no metric; they are %s", metric, strings.Join(metricNames(), ", "))
	}
	if pairs = slices.DeleteFunc(pairs, func(p Pair) bool { return oneCell && p.ID() != cell }); len(pairs) == 0 {
		return nil, fmt.Errorf("%q is no cell of this run; write one as DOCUMENTS-WORKERS-DEPTH, such as %s", cell, c.Matrix()[0].ID())
	}
	return pairs, nil
}

func (c Config) validateGate() error {
	if len(c.Gate) == 0 {
		return errors.New("the gate is empty, so nothing would be compared")
	}
	free := pairSet(c.pairs())
	for _, pair := range c.Gate {
		if !free[pair] {
			return fmt.Errorf("the gate repeats %s of %s, or it is not measured", pair.Metric, pair.Cell)
		}
		delete(free, pair)
	}
	return nil
}

// pairs lists all that is measured.
func (c Config) pairs() (pairs []Pair) {
	for _, cell := range c.Matrix() {
		for _, metric := range workflow.Metrics {
			pairs = append(pairs, Pair{cell, metric.Name})
		}
	}
	return pairs
}

func pairSet(pairs []Pair) map[Pair]bool {
	set := make(map[Pair]bool, len(pairs))
	for _, pair := range pairs {
		set[pair] = true
	}
	return set
}

func metricNames() (names []string) {
	for _, metric := range workflow.Metrics {
		names = append(names, metric.Name)
	}
	return names
}

// GateWarning says that the gate is too wide to be sensitive, or is empty.
func (c Config) GateWarning() string {
	if len(c.Gate) <= len(workflow.Metrics) {
		return ""
	}
	return fmt.Sprintf("%d pairs of cell and metric are gated. They share one 5%% chance of a false alarm, so above %d "+
		"a real slowdown is easier to miss: gate fewer, or add blocks.", len(c.Gate), len(workflow.Metrics))
}
