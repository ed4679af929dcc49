package workflow

import (
	"fmt"
	"time"

	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/workload"
)

// A Cell is one point of the matrix.
type Cell struct {
	Documents int `json:"documents"`
	Workers   int `json:"concurrency"`
	Depth     int `json:"ancestry_depth"`
}

func (c Cell) String() string {
	return fmt.Sprintf("%s, %s, depth %d", page.Plural(c.Documents, "document"), page.Plural(c.Workers, "worker"), c.Depth)
}

// ID names the cell in a file name.
func (c Cell) ID() string { return fmt.Sprintf("%d-%d-%d", c.Documents, c.Workers, c.Depth) }

// Case names the cell in a bundle.Figure.
func (c Cell) Case() string {
	return fmt.Sprintf("docs=%d/workers=%d/depth=%d", c.Documents, c.Workers, c.Depth)
}

// Matrix lists every cell, size by size, so that each source is needed only once.
func (c Config) Matrix() []Cell {
	var cells []Cell
	for _, size := range c.Sizes {
		for _, workers := range c.Concurrency {
			for _, depth := range c.Depths {
				cells = append(cells, Cell{size, workers, depth})
			}
		}
	}
	return cells
}

// Cells lists the cells that this run measures: the matrix, or its shard of it.
func (c Config) Cells() []Cell {
	if c.Shard != nil {
		return c.Shard.Cells
	}
	return c.Matrix()
}

// Estimate is roughly how long a cell takes with the baseline on two cores.
// More workers are taken to gain nothing, since the cores are soon all busy.
func (c Config) Estimate(cell Cell) time.Duration {
	const (
		perRead    = 3 * time.Microsecond  // for each document
		perCopy    = 10 * time.Microsecond // for each document
		perRecord  = 100 * time.Microsecond
		perFork    = 2 * time.Millisecond
		perSandbox = 40 * time.Millisecond
	)
	sandboxes := c.WorkflowSamples + cell.Workers
	reads := 3*c.ReadSamples + 4*cell.Workers + 6 // the historical pair counts as one; checks as several
	seconds := float64(cell.Documents)*(float64(reads)*perRead.Seconds()+float64(sandboxes+2)*perCopy.Seconds()) +
		float64(cell.Workers*c.changed(cell))*float64(c.DivergenceRounds)*perRecord.Seconds() +
		float64(c.MetadataSamples)*perFork.Seconds() + float64(sandboxes+10)*perSandbox.Seconds()
	const longest = 30 * 24 * time.Hour // keeps a sum over absurd options from overflowing
	return time.Duration(min(seconds, longest.Seconds()) * float64(time.Second))
}

// Needs is the least that a cell takes of a machine. An engine holds a whole
// collection for each worker, at no less than three times its BSON size; and
// a copy of these documents takes a quarter of it on disk, with its index.
func (c Config) Needs(cell Cell) suite.Needs {
	size := workload.Bytes(cell.Documents)
	readers := min(cell.Workers, max(c.ReadSamples, c.WorkflowSamples))
	copies := 3 + max(cell.Workers, min(c.WorkflowSamples, sandboxBatch(cell))) // with the source, the log and a snapshot
	return suite.Needs{Memory: 3 * size * int64(readers), Disk: mongodb.EmptyBytes + size/4*int64(copies)}
}

// patience is how long any one step of a cell may take before it counts as hung.
func (c Cell) patience() time.Duration {
	return time.Minute + time.Duration(c.Documents)*time.Duration(c.Workers)*time.Millisecond
}
