package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/page"
)

// A Shard is one machine's part of the matrix. It lists its cells, so that it
// still verifies if a later release splits a matrix in another way.
type Shard struct {
	Index int    `json:"index"` // from 1
	Count int    `json:"count"`
	Cells []Cell `json:"cells"`
}

// Split returns the shard that "I/N" names. It deals the cells out, costliest
// first, each to the shard that has least so far.
func (c Config) Split(spec string) (*Shard, error) {
	before, after, _ := strings.Cut(spec, "/")
	index, _ := strconv.Atoi(strings.TrimSpace(before))
	count, _ := strconv.Atoi(strings.TrimSpace(after))
	matrix := c.Matrix()
	switch {
	case index < 1 || index > count:
		return nil, fmt.Errorf("-shard %q: write I/N with I from 1 to N, such as 1/3", spec)
	case count > len(matrix):
		return nil, fmt.Errorf("-shard %s: the matrix has only %s to share", spec, page.Plural(len(matrix), "cell"))
	}
	// In whole milliseconds, so that no processor's rounding can change the deal.
	cost := func(cell Cell) time.Duration { return c.Estimate(cell).Round(time.Millisecond) }
	loads := make([]time.Duration, count)
	owner := map[Cell]int{}
	for _, cell := range slices.SortedStableFunc(slices.Values(matrix), func(a, b Cell) int { return cmp.Compare(cost(b), cost(a)) }) {
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += cost(cell)
		owner[cell] = lightest + 1
	}
	return &Shard{index, count, slices.DeleteFunc(matrix, func(cell Cell) bool { return owner[cell] != index })}, nil
}

func (s *Shard) String() string { return fmt.Sprintf("shard %d of %d", s.Index, s.Count) }

func (s *Shard) validate(matrix []Cell) error {
	if s == nil {
		return nil
	}
	own := slices.DeleteFunc(matrix, func(cell Cell) bool { return !slices.Contains(s.Cells, cell) })
	if s.Index < 1 || s.Index > s.Count || s.Count > maxCells || len(own) == 0 || !slices.Equal(own, s.Cells) {
		return errors.New("the shard is not a part of the matrix")
	}
	return nil
}
