package workflow

import (
	"fmt"
	"time"

	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite"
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
// The costs include the untimed checks, and are fitted to the published runs.
func (c Config) Estimate(cell Cell) time.Duration {
	const (
		perRead    = 10 * time.Microsecond // for each document
		perCopy    = 32 * time.Microsecond // for each document
		perRecord  = 450 * time.Microsecond
		perFork    = 3 * time.Millisecond
		perSandbox = 100 * time.Millisecond
	)
	documents, diverging := float64(c.weight(cell)), float64(c.changed(cell))*float64(c.DivergenceRounds)
	cost := func(reads, sandboxes int, records float64) float64 {
		return documents*(float64(reads)*perRead.Seconds()+float64(sandboxes)*perCopy.Seconds()) +
			records*perRecord.Seconds() + float64(sandboxes)*perSandbox.Seconds()
	}
	samples, nodes := c.WorkflowSamples, len(c.Tree.depths(perNode))
	setups := float64(samples) * diverging
	costs := map[string]float64{
		// The historical pair counts as one read, and the checks as several.
		opStandard: cost(3*c.ReadSamples+4*cell.Workers+6, samples+cell.Workers, float64(cell.Workers)*diverging) +
			float64(c.MetadataSamples)*perFork.Seconds(),
		opPointRead: float64(c.MetadataSamples) * perFork.Seconds(),
		opDiff:      cost(2*samples, 1, diverging),
		opMerge:     cost(8*samples, 2*samples, 2*setups),
		opUndo:      cost(3*samples, samples, setups),
		opReset:     cost(6*samples, samples, setups),
		opGC:        cost(8, 4, 2*diverging),
		opTree:      cost(3*nodes, nodes, float64(nodes*c.Tree.Writes)),
	}
	seconds := cost(0, 2, 0) + 3*perSandbox.Seconds() // the import, and starting the engine
	for _, operation := range operationNames() {
		if c.Operations.asks(operation) {
			seconds += costs[operation]
		}
	}
	const longest = 30 * 24 * time.Hour // keeps a sum over absurd options from overflowing
	return time.Duration(min(seconds, longest.Seconds()) * float64(time.Second))
}

// weight is a cell's size, counted in documents or in 512 bytes, whichever gives more.
func (c Config) weight(cell Cell) int { return max(cell.Documents, int(c.Bytes(cell.Documents)/512)) }

// Needs is the least that a cell takes of a machine. An engine holds a whole
// collection for each worker, at no less than three times its BSON size; and
// a copy takes a quarter of it on disk, with its index, if it compresses as well as the standard documents.
func (c Config) Needs(cell Cell) suite.Needs {
	size := c.Bytes(cell.Documents)
	readers := min(cell.Workers, max(c.ReadSamples, c.WorkflowSamples))
	copies := 3 + max(cell.Workers, min(c.WorkflowSamples, c.sandboxBatch(cell)), c.Tree.widest()) // with the source, the log and a snapshot
	return suite.Needs{Memory: 3 * size * int64(readers), Disk: mongodb.EmptyBytes + size/4*int64(copies)}
}

// patience is how long any one step of a cell may take before it counts as hung.
func (c Config) patience(cell Cell) time.Duration {
	// A call may wait behind one of every other worker, and a read may ask every ancestor.
	const perCall, perAncestor = 250 * time.Millisecond, 100 * time.Millisecond
	each := perCall + time.Duration(cell.Depth)*perAncestor + time.Duration(c.weight(cell))*time.Millisecond
	if len(c.Operations) > 0 { // an engine may merge or undo with several majority writes for each change
		const perChange, mostChanges = 100 * time.Millisecond, 1_000_000
		each += time.Duration(min(c.changed(cell)*c.DivergenceRounds, mostChanges)) * perChange
	}
	return time.Minute + each*time.Duration(cell.Workers)
}
