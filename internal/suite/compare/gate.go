package compare

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// everyMetric stands for all that are measured, in a gate.
const everyMetric = "all"

// A Pair is one metric of one cell.
type Pair struct {
	workflow.Cell
	Metric string `json:"metric"`
	// Count, if it is set, means that count of one call's work instead of the metric's samples.
	Count bundle.Count `json:"count,omitempty"`
}

// Name is how a gate names the pair, without its cell.
func (p Pair) Name() string {
	if p.Count == "" {
		return p.Metric
	}
	return p.Metric + ":" + string(p.Count)
}

// SetGate reads a list of METRIC[:COUNT][@CELL]. Without a cell, an entry is for every
// cell. An empty list means every metric of the first cell.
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
	c.Gate = slices.DeleteFunc(c.gateable(), func(p Pair) bool { return !wanted[p] })
	return nil
}

func (c Config) gateEntry(entry string) ([]Pair, error) {
	name, cell, oneCell := strings.Cut(strings.ToLower(entry), "@")
	metric, count, counted := strings.Cut(name, ":")
	metric, count, cell = strings.TrimSpace(metric), strings.TrimSpace(count), strings.TrimSpace(cell)
	pairs := slices.DeleteFunc(c.gateable(), func(p Pair) bool {
		return metric != everyMetric && metric != p.Metric && metric+"_ms" != p.Metric
	})
	if len(pairs) == 0 {
		return nil, c.Unmeasured(metric)
	}
	if counted && !slices.Contains(bundle.Counts(), bundle.Count(count)) {
		return nil, fmt.Errorf("%q is no count; they are %v", count, bundle.Counts())
	}
	if pairs = slices.DeleteFunc(pairs, func(p Pair) bool { return string(p.Count) != count }); len(pairs) == 0 {
		return nil, fmt.Errorf("%s has no counts that repeat from run to run, so only its samples can be gated", metric)
	}
	if pairs = slices.DeleteFunc(pairs, func(p Pair) bool { return oneCell && p.ID() != cell }); len(pairs) == 0 {
		return nil, fmt.Errorf("%q is no cell of this run; write one as DOCUMENTS-WORKERS-DEPTH, such as %s", cell, c.Matrix()[0].ID())
	}
	return pairs, nil
}

// narrow leaves out the operations that an engine lacks. A gate of all metrics loses theirs
// with them, and one that names such a metric cannot be judged.
func (c *Config) narrow(run *suite.Run) error {
	before := c.gateable()
	if err := c.Narrow(run); err != nil {
		return err
	}
	gated, left := pairSet(c.Gate), pairSet(c.gateable())
	for _, lost := range c.Gate {
		ungated := func(p Pair) bool { return p.Cell == lost.Cell && p.Count == lost.Count && !gated[p] }
		if !left[lost] && slices.ContainsFunc(before, ungated) {
			return c.Unmeasured(lost.Metric)
		}
	}
	c.Gate = slices.DeleteFunc(slices.Clone(c.Gate), func(p Pair) bool { return !left[p] })
	return nil
}

func (c Config) validateGate() error {
	if len(c.Gate) == 0 {
		return errors.New("the gate is empty, so nothing would be compared")
	}
	free := pairSet(c.gateable())
	for _, pair := range c.Gate {
		if !free[pair] {
			return fmt.Errorf("the gate repeats %s of %s, or it is not measured", pair.Name(), pair.Cell)
		}
		delete(free, pair)
	}
	return nil
}

// pairs lists all that is sampled.
func (c Config) pairs() (pairs []Pair) {
	metrics := c.Metrics()
	for _, cell := range c.Matrix() {
		for _, metric := range metrics {
			pairs = append(pairs, Pair{Cell: cell, Metric: metric.Name})
		}
	}
	return pairs
}

// gateable lists all that is sampled, and then all the counts that repeat.
func (c Config) gateable() []Pair {
	pairs := c.pairs()
	for _, pair := range c.pairs() {
		if _, repeats := workflow.HasWork(pair.Metric); repeats {
			for _, pair.Count = range bundle.Counts() {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

// sampledGate lists the gated pairs that blocks decide.
func (c Config) sampledGate() []Pair {
	return slices.DeleteFunc(slices.Clone(c.Gate), func(p Pair) bool { return p.Count != "" })
}

func pairSet(pairs []Pair) map[Pair]bool {
	set := make(map[Pair]bool, len(pairs))
	for _, pair := range pairs {
		set[pair] = true
	}
	return set
}

// metricsOf names the metrics of those pairs that are in a cell.
func metricsOf(pairs []Pair, cell workflow.Cell) []string {
	metrics := []string{}
	for _, pair := range pairs {
		if pair.Cell == cell && !slices.Contains(metrics, pair.Metric) {
			metrics = append(metrics, pair.Metric)
		}
	}
	return metrics
}

func names(metrics []bundle.Metric) (names []string) {
	for _, metric := range metrics {
		names = append(names, metric.Name)
	}
	return names
}

// GateWarning says that the gate is too wide to be sensitive, or is empty.
func (c Config) GateWarning() string {
	gated, oneCell := len(c.sampledGate()), len(c.Metrics())
	if gated <= oneCell {
		return ""
	}
	return fmt.Sprintf("%d pairs of cell and metric are gated. They share one chance of a false alarm, so above %d "+
		"a real slowdown takes more blocks to find: gate fewer.", gated, oneCell)
}
