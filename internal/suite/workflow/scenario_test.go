package workflow

import (
	"slices"
	"testing"

	"github.com/argonbench/argonbench/internal/sys/host"
)

// A further trial has to import and snapshot too, whatever it samples.
func TestAFurtherTrialAddsOnlyWhatItSampled(t *testing.T) {
	metrics := standard(Import, ExplicitSnapshot)
	first := Scenario{Noise: new(host.Noise), PeakBytes: 10, CPU: map[string]float64{Import: 1, ExplicitSnapshot: 1}}
	further := Scenario{Noise: new(host.Noise), PeakBytes: 30, CPU: map[string]float64{Import: 2, ExplicitSnapshot: 2}}
	first.record(metrics[0], []float64{5})
	further.record(metrics[0], []float64{7})
	first.add(further, metrics)

	want := []Sample{{Operation: Import, MS: 5}, {Operation: Import, Iteration: 1, MS: 7}}
	if !slices.Equal(first.Samples, want) || first.PeakBytes != 30 || first.CPU[Import] != 3 || first.CPU[ExplicitSnapshot] != 1 {
		t.Errorf("together they are %+v", first)
	}
}

func TestASizeIsNotRecordedAsATime(t *testing.T) {
	var s Scenario
	reclaimed, _, _ := findMetric(GCReclaimed)
	s.record(reclaimed, []float64{4096})
	if sample := s.Samples[0]; sample.MS != 0 || sample.Value() != 4096 {
		t.Errorf("the sample is %+v", sample)
	}
}
