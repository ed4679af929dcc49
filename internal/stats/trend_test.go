package stats

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestTrend(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	series := func(n int, climb, noise float64) (samples []float64) {
		for i := range n {
			samples = append(samples, 40+climb*float64(i)/float64(n)+noise*random.ExpFloat64())
		}
		return samples
	}
	if ratio, trends := Trend(series(20, 50, 3)); !trends || ratio < 1.5 {
		t.Errorf("a climb from 40 to 90 gives %v and %v", ratio, trends)
	}
	if _, trends := Trend(series(200, 2, 0)); trends {
		t.Error("a steady climb of a twentieth is flagged")
	}
	flagged := 0
	for range 1000 {
		if _, trends := Trend(series(20, 0, 40)); trends {
			flagged++
		}
	}
	if flagged > 3 {
		t.Errorf("%d of 1,000 series of pure noise are flagged", flagged)
	}
}

func TestOnlyTimesAreWrittenUnderKeysInMilliseconds(t *testing.T) {
	for unit, inMS := range map[string]bool{"ms": true, "bytes": false} {
		summary := Summarize([]float64{1, 2, 3}).In(unit)
		text, _ := json.Marshal(summary)
		var read Summary
		if err := json.Unmarshal(text, &read); err != nil || read != summary || strings.Contains(string(text), "p50_ms") != inMS {
			t.Errorf("%s is read as %+v, %v", text, read, err)
		}
	}
}
