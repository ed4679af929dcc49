package workflow

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

func TestShardsCoverTheMatrixOnceAndAreBalanced(t *testing.T) {
	config := Expanded()
	matrix := config.Matrix()
	for count := 1; count <= len(matrix); count++ {
		dealt := map[Cell]int{}
		var loads []time.Duration
		for index := 1; index <= count; index++ {
			shard, err := config.Split(fmt.Sprintf("%d/%d", index, count))
			if err != nil || shard.validate(config.Matrix()) != nil {
				t.Fatalf("shard %d/%d is %+v (%v)", index, count, shard, err)
			}
			loads = append(loads, 0)
			for _, cell := range shard.Cells {
				dealt[cell]++
				loads[index-1] += config.Estimate(cell)
			}
		}
		if slices.ContainsFunc(matrix, func(cell Cell) bool { return dealt[cell] != 1 }) {
			t.Errorf("%d shards: the cells were dealt %v", count, dealt)
		}
		// No deal can do better than to within one cell.
		if spread := slices.Max(loads) - slices.Min(loads); spread > config.Estimate(matrix[len(matrix)-1]) || count == 3 && spread > loads[0]/20 {
			t.Errorf("%d shards have loads %v", count, loads)
		}
	}
}
