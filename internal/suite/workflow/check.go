package workflow

import (
	"fmt"
	"math"
	"slices"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/workload"
)

// Check names each way in which a cell's record disagrees with itself, with a valid configuration
// or with the metrics that it should hold. A foreign record is one that Argon's own runner wrote.
func (s Scenario) Check(config Config, metrics []bundle.Metric, foreign bool) []string {
	problems := slices.Concat(s.checkSamples(config, metrics), s.checkSummaries(metrics), s.checkGates(config))
	if !foreign && len(problems) == 0 {
		problems = s.checkOurs()
	}
	for i, problem := range problems {
		problems[i] = fmt.Sprintf("cell %s: %s", s.Cell, problem)
	}
	return problems
}

func (s Scenario) checkSamples(config Config, metrics []bundle.Metric) (problems []string) {
	taken := map[string][]Sample{}
	for _, sample := range s.Samples {
		taken[sample.Operation] = append(taken[sample.Operation], sample)
	}
	for _, metric := range metrics {
		if problem := checkSamplesOf(metric, taken[metric.Name], config.Samples(metric, s.Cell)); problem != "" {
			problems = append(problems, metric.Name+" "+problem)
		}
	}
	if len(taken) > len(metrics) || len(s.Summaries) > len(metrics) {
		problems = append(problems, "it has samples or a summary of an unknown operation")
	}
	return problems
}

func checkSamplesOf(metric bundle.Metric, samples []Sample, want int) string {
	if len(samples) != want || want == 0 {
		return fmt.Sprintf("has %d samples, and the configuration implies %d", len(samples), want)
	}
	seen := make([]bool, want)
	for _, sample := range samples {
		timed := metric.Unit == bundle.Milliseconds
		switch i := sample.Iteration; {
		case i < 0 || i >= want || seen[i]:
			return fmt.Sprintf("does not have iterations 0 to %d, once each", want-1)
		case timed && (sample.MS <= 0 || sample.Other != 0), !timed && sample.MS != 0:
			return fmt.Sprintf("has a sample of %v ms", sample.MS)
		}
		seen[sample.Iteration] = true
	}
	return ""
}

func (s Scenario) checkSummaries(metrics []bundle.Metric) (problems []string) {
	recomputed := s.summaries(metrics)
	for _, metric := range metrics {
		if stated, want := s.Summaries[metric.Name], recomputed[metric.Name]; stated != want {
			problems = append(problems, fmt.Sprintf("the summary of %s is %+v, but its samples give %+v", metric.Name, stated, want))
		}
	}
	return problems
}

// checkGates checks what the phases that ran have left on record.
func (s Scenario) checkGates(config Config) (problems []string) {
	expect := func(key string, found, want int64) {
		if found != want {
			problems = append(problems, fmt.Sprintf("%s is %d, and the configuration implies %d", key, found, want))
		}
	}
	// Only the standard documents have sizes that follow from their number.
	sized := config.Standard() && config.Writes.UpdatesAlone()
	if workers, changed := int64(s.Workers), config.changed(s.Cell); s.Summaries[Divergence].N > 0 {
		expect("captured_records", s.Storage.CapturedRecords, workers*int64(changed)*int64(config.DivergenceRounds))
		if sized {
			expect("changed_document_bson_bytes", s.Storage.ChangedBytes, workers*workload.Bytes(changed))
		}
		expect("the number of divergent_physical_copies", int64(len(s.Storage.Diverged)), workers)
	}
	expect("the number of checkout_copies", int64(len(s.Storage.Checkouts)), int64(s.Summaries[SandboxReady].N))
	for _, size := range slices.Concat(s.Storage.Checkouts, s.Storage.Diverged) {
		if whole := workload.Bytes(s.Documents); sized && size.Data < whole {
			return append(problems, fmt.Sprintf("a checked-out copy has %d data bytes, and a whole one has %d", size.Data, whole))
		}
	}
	if s.ImportHeadLSN < int64(s.Documents) || s.SnapshotsAfterImport < 0 {
		problems = append(problems, fmt.Sprintf("no import ends at LSN %d with %d snapshots", s.ImportHeadLSN, s.SnapshotsAfterImport))
	}
	return problems
}

// checkOurs checks what holds only for records that argonbench wrote.
func (s Scenario) checkOurs() []string {
	if s.Noise == nil || s.Environment == nil {
		return []string{"it lacks its noise or its environment"}
	}
	// The three come from the same three readings of the clock.
	const roundingMS = 1e-6
	values := s.Values()
	for i, whole := range values[WriteToObserved] {
		if i >= min(len(values[WriteAck]), len(values[AckToObserved])) || math.Abs(values[WriteAck][i]+values[AckToObserved][i]-whole) > roundingMS {
			return []string{fmt.Sprintf("sample %d of %s is not the sum of %s and %s", i, WriteToObserved, WriteAck, AckToObserved)}
		}
	}
	return nil
}
