package changepoint

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOnlyLastingStepsAreFound(t *testing.T) {
	for name, c := range map[string]struct {
		level func(i int) float64
		want  []int
	}{
		"flat":           {func(int) float64 { return 0 }, nil},
		"a step":         {between(40, 100, 0.1), []int{40}},
		"mended later":   {between(30, 50, 0.2), []int{30, 50}},
		"a fall":         {between(90, 100, -0.1), []int{90}},
		"too small":      {between(40, 100, 0.03), nil},
		"a spike of two": {between(40, 42, 2), nil},
		"a last spike":   {between(99, 100, 2), nil},
	} {
		random, values := rand.New(rand.NewPCG(1, 2)), make([]float64, 100)
		for i := range values {
			values[i] = c.level(i) + 0.01*random.NormFloat64()
		}
		var found []int
		for _, step := range Find(values, 0.05, 1) {
			if found = append(found, step.At); math.Abs(step.Size-(c.level(step.At)-c.level(step.At-1))) > 2*step.Margin {
				t.Errorf("%s: %+v has the wrong size", name, step)
			}
		}
		if !slices.Equal(found, c.want) {
			t.Errorf("%s: steps at %v, want %v", name, found, c.want)
		}
	}
}

func between(from, to int, level float64) func(int) float64 {
	return func(i int) float64 {
		if from <= i && i < to {
			return level
		}
		return 0
	}
}

func TestValuesWithoutNoise(t *testing.T) {
	if steps := Find([]float64{0, 0, 0, 0, 0, 0, 1, 1, 1, 1}, 0.05, 1); len(steps) != 1 || steps[0].At != 6 || steps[0].Size != 1 {
		t.Errorf("the steps are %+v", steps)
	}
}
