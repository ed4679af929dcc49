package paired

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"
)

// realBlocks returns the values of real blocks with all 14 metrics, from comparisons of two binaries
// that do the same work. Each metric is centred, since a chance offset would act as a real slowdown.
func realBlocks(t *testing.T) (metrics []string, blocks [][]float64) {
	t.Helper()
	file, err := os.Open("testdata/blocks.csv")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		block := make([]float64, len(row))
		for i, text := range row {
			if block[i], err = strconv.ParseFloat(text, 64); err != nil {
				t.Fatal(err)
			}
		}
		blocks = append(blocks, block)
	}
	for i := range rows[0] {
		var mean float64
		for _, block := range blocks {
			mean += block[i] / float64(len(blocks))
		}
		for _, block := range blocks {
			block[i] -= mean
		}
	}
	return rows[0], blocks
}

// resample draws whole blocks until every metric is settled, with one metric slowed by a ratio.
func resample(random *rand.Rand, blocks [][]float64, slowed int, ratio float64) Verdict {
	sequences := make([]*Sequence, len(blocks[0]))
	for i := range sequences {
		sequences[i] = fourteen.Sequence()
	}
	for n := 0; n < 200 && slices.ContainsFunc(sequences, func(s *Sequence) bool { return !s.Settled() }); n++ {
		for i, value := range blocks[random.IntN(len(blocks))] {
			if i == slowed {
				value += math.Log(ratio)
			}
			sequences[i].Add(value)
		}
	}
	var verdicts []Verdict
	for _, s := range sequences {
		verdicts = append(verdicts, s.Verdict())
	}
	return Overall(verdicts)
}

func TestErrorRatesOnResampledRealBlocks(t *testing.T) {
	metrics, blocks := realBlocks(t)
	random, fork := rand.New(rand.NewPCG(1, 2)), slices.Index(metrics, "metadata_fork_ms")
	same, slower := map[Verdict]int{}, map[Verdict]int{}
	for range 1000 {
		same[resample(random, blocks, fork, 1)]++
	}
	for range 100 {
		slower[resample(random, blocks, fork, 1.1)]++
	}
	t.Logf("the same work: %v; a fork slower by 10%%: %v", same, slower)
	if same[Regressed] > 10 || same[Passed] < 900 || slower[Regressed] < 90 {
		t.Error("want at most 1% of false alarms, and 90% each of passes and of slowdowns found")
	}
}
