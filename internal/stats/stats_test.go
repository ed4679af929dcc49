package stats

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestNearestRank(t *testing.T) {
	for n, want := range map[int]Summary{
		1:   {1, 1, 1, 1, 1, 1, ""},
		2:   {2, 1, 1, 2, 2, 2, ""},
		20:  {20, 1, 10, 19, 20, 20, ""},
		99:  {99, 1, 50, 95, 99, 99, ""},
		100: {100, 1, 50, 95, 99, 100, ""},
		300: {300, 1, 150, 285, 297, 300, ""},
	} {
		var samples []float64
		for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(n) {
			samples = append(samples, float64(i+1))
		}
		before := slices.Clone(samples)
		if got := Summarize(samples); got != want || !slices.Equal(samples, before) {
			t.Errorf("1 to %d give %+v, want %+v and their order kept", n, got, want)
		}
	}
}

func TestBounds(t *testing.T) {
	for percent, least := range map[int]int{50: 6, 95: 72, 99: 368} {
		if Bounds(least-1, percent) || !Bounds(least, percent) {
			t.Errorf("p%d should take exactly %d samples", percent, least)
		}
	}
}

func TestMedian(t *testing.T) {
	if odd, even := Median([]float64{9, 1, 2}), Median([]float64{9, 1, 2, 4}); odd != 2 || even != 3 {
		t.Errorf("got %v and %v, want 2 and 3", odd, even)
	}
}
