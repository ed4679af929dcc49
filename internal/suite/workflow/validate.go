package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/argonbench/argonbench/internal/workload"
)

// The tables of a configuration file.
const (
	CollectionTable = "collection"
	WritesTable     = "writes"
	TreeTable       = "tree"
	BudgetTable     = "budget"
)

const maxCollections = 100

// A TableError is a value in a table of the configuration that cannot be run.
type TableError struct {
	Table string
	// Index says which collection or budget it is, from 0.
	Index int
	Err   error
}

func (e *TableError) Error() string { return fmt.Sprintf("[%s] %v", e.Table, e.Err) }
func (e *TableError) Unwrap() error { return e.Err }

// Resolve fills in what a configuration leaves to its defaults, so that the bundle records it.
func (c *Config) Resolve() {
	if c.Operations.asks(opTree) && c.Tree == (Tree{}) {
		c.Tree = DefaultTree()
	}
}

func (c Config) validateTables() error {
	if err := cmp.Or(c.Operations.validate(), c.validateData()); err != nil {
		return err
	}
	if err := c.Writes.Validate(); err != nil {
		return &TableError{WritesTable, 0, err}
	}
	if err := c.Tree.validate(); err != nil && (c.Operations.asks(opTree) || c.Tree != Tree{}) {
		return &TableError{TreeTable, 0, err}
	}
	for i, budget := range c.Budgets {
		err := c.validateBudget(budget)
		if slices.ContainsFunc(c.Budgets[:i], func(b Budget) bool { return b.String() == budget.String() }) {
			err = fmt.Errorf("%s is given twice", budget)
		}
		if err != nil {
			return &TableError{BudgetTable, i, err}
		}
	}
	return nil
}

func (c Config) validateData() error {
	if c.Dump != nil && !slices.Equal(c.Sizes, List{c.Dump.Documents()}) {
		return errors.New("the size is not that of the dump")
	}
	for i, shape := range c.Collections {
		err := shape.Validate()
		if slices.ContainsFunc(c.Collections[:i], func(s workload.Shape) bool { return s.Name == shape.Name }) {
			err = &workload.KeyError{Key: "name", Problem: fmt.Sprintf("%q is that of an earlier collection", shape.Name)}
		} else if i == maxCollections {
			err = fmt.Errorf("there may be %d at most", maxCollections)
		}
		if err != nil {
			return &TableError{CollectionTable, i, err}
		}
	}
	for _, size := range c.Sizes {
		for i, part := range workload.Divide(c.Collections, size) {
			if part.Documents == 0 {
				problem := fmt.Sprintf("leaves %s empty at a size of %d", part.Name, size)
				return &TableError{CollectionTable, i, &workload.KeyError{Key: "share", Problem: problem}}
			}
		}
	}
	return nil
}
