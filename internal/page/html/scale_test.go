package html

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/page"
)

func TestTicks(t *testing.T) {
	nearOne := page.Ratios{Rows: []page.Ratio{{Estimate: 1.2, Low: 1.15, High: 1.25}}}
	farFromOne := page.Ratios{Rows: []page.Ratio{{Estimate: 20, Low: 0.4, High: 25}}}
	for _, c := range []struct {
		scale scale
		want  string
	}{
		{valueScale([]float64{81, 93}, false), "0 20 40 60 80 100"},
		{valueScale([]float64{0.1, 0.29}, false), "0 0.1 0.2 0.3"},
		{valueScale([]float64{-3, 4}, false), "-4 -2 0 2 4"},
		{valueScale([]float64{3e6}, false), "0 1,000,000 2,000,000 3,000,000"},
		{valueScale([]float64{3, 40}, true), "log scale 2 5 10 20 50"},
		{valueScale([]float64{0.5, 4000}, true), "log scale 0.1 1 10 100 1,000 10,000"},
		{valueScale([]float64{1e-9, 1e15}, true), "log scale 1e-12 1e-08 0.0001 1 10,000 100,000,000 1e+12 1e+16"},
		{valueScale([]float64{7, 7}, true), "log scale 2 5 10 20"},
		{valueScale([]float64{0, 40}, true), "0 10 20 30 40"},
		{spanScale([]float64{0, 610}, false), "0 100 200 300 400 500 600"},
		{settingScale([]float64{16, 1, 4, 1}, nil, true), "log scale 1 4 16"},
		{settingScale([]float64{1e3, 5e4, 1e6}, nil, true), "log scale 1,000 50,000 1,000,000"},
		{settingScale([]float64{0, 10, 100}, nil, true), "0 10 100"},
		{settingScale([]float64{0.1002341, 0.4003}, nil, false), "0.15 0.2 0.25 0.3 0.35 0.4"},
		{ratioScale(nearOne), "log scale 0.9 1 1.1 1.2"},
		{ratioScale(farFromOne), "log scale 1 3 10"},
	} {
		a := verticalAxis("", c.scale)
		got := a.Title
		for _, tick := range a.Ticks {
			got += " " + tick.Text
		}
		if got = strings.TrimSpace(got); got != c.want {
			t.Errorf("axis = %q, want %q", got, c.want)
		}
	}
}

func TestScalesHoldTheirValues(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		first := random.NormFloat64() * math.Pow10(random.IntN(280)-160)
		values := []float64{first, first * (1 + random.NormFloat64()*math.Pow10(random.IntN(40)-20))}
		log := random.IntN(2) == 0
		for _, s := range []scale{valueScale(values, log), spanScale(values, log), settingScale(values, nil, log)} {
			for _, x := range append(values, s.ticks...) {
				if at := s.place(x); !(at > -0.1 && at < 100.1) || len(s.ticks) > 10 {
					t.Fatalf("for %v, %+v puts %v at %v", values, s, x, at)
				}
			}
		}
	}
}

func TestLogScaleGivesEqualRatiosEqualLengths(t *testing.T) {
	if got := logScale(1, 100).place(10).String(); got != "50%" {
		t.Errorf("10 lies at %s of the way from 1 to 100", got)
	}
}

func TestCrowdedLabelsChangeLane(t *testing.T) {
	got := labels{{At: 0, Text: "1,000"}, {At: 5, Text: "50,000"}, {At: 6, Text: "60,000"}, {At: 100, Text: "1,000,000"}}.spread(2)
	if got[0].Lane != 0 || got[1].Lane != 1 || got[2].Text != "" || got[3].Lane != 0 || got.Lanes() != 2 {
		t.Errorf("labels = %v", got)
	}
}

func TestRounded(t *testing.T) {
	for x, want := range map[float64]string{
		3: "3", 0.01234: "0.0123", -0.5: "-0.500", -12345.6: "-12,346", 1.234e-9: "1.23e-09", 1e300: "1e+300",
	} {
		if got := rounded(x); got != want {
			t.Errorf("rounded(%v) = %q, want %q", x, got, want)
		}
	}
}
