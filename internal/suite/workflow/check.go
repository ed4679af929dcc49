package workflow

import (
	"fmt"
	"math"
	"slices"

	"github.com/argonbench/argonbench/internal/workload"
)

// Check names each way in which a cell's record disagrees with itself, or with
// a valid configuration. A foreign record is one that Argon's own runner wrote.
func (s Scenario) Check(config Config, foreign bool) []string {
	problems := slices.Concat(s.checkSamples(config), s.checkSummaries(), s.checkGates(config))
	if !foreign && len(problems) == 0 {
		problems = s.checkOurs()
	}
	for i, problem := range problems {
		problems[i] = fmt.Sprintf("cell %s: %s", s.Cell, problem)
	}
	return problems
}

func (s Scenario) checkSamples(config Config) (problems []string) {
	iterations := map[string][]int{}
	for _, sample := range s.Samples {
		iterations[sample.Operation] = append(iterations[sample.Operation], sample.Iteration)
	}
	for _, metric := range Metrics {
		want, found := metric.Samples(config, s.Cell), slices.Sorted(slices.Values(iterations[metric.Name]))
		switch {
		case len(found) != want:
			problems = append(problems, fmt.Sprintf("%s has %d samples, and the configuration implies %d", metric.Name, len(found), want))
		case found[0] != 0 || found[want-1] != want-1 || len(slices.Compact(found)) != want:
			problems = append(problems, fmt.Sprintf("%s does not have iterations 0 to %d, once each", metric.Name, want-1))
		}
	}
	if len(iterations) > len(Metrics) || len(s.Summaries) > len(Metrics) {
		problems = append(problems, "it has samples or a summary of an unknown operation")
	}
	if i := slices.IndexFunc(s.Samples, func(sample Sample) bool { return sample.MS <= 0 }); i >= 0 {
		problems = append(problems, fmt.Sprintf("%s has a sample of %v ms", s.Samples[i].Operation, s.Samples[i].MS))
	}
	return problems
}

func (s Scenario) checkSummaries() (problems []string) {
	recomputed := s.summarize()
	for _, metric := range Metrics {
		if stated, want := s.Summaries[metric.Name], recomputed[metric.Name]; stated != want {
			problems = append(problems, fmt.Sprintf("the summary of %s is %+v, but its samples give %+v", metric.Name, stated, want))
		}
	}
	return problems
}

func (s Scenario) checkGates(config Config) (problems []string) {
	expect := func(key string, found, want int64) {
		if found != want {
			problems = append(problems, fmt.Sprintf("%s is %d, and the configuration implies %d", key, found, want))
		}
	}
	workers, changed := int64(s.Workers), config.changed(s.Cell)
	expect("captured_records", s.Storage.CapturedRecords, workers*int64(changed)*int64(config.DivergenceRounds))
	expect("changed_document_bson_bytes", s.Storage.ChangedBytes, workers*workload.Bytes(changed))
	expect("the number of checkout_copies", int64(len(s.Storage.Checkouts)), int64(config.WorkflowSamples))
	expect("the number of divergent_physical_copies", int64(len(s.Storage.Diverged)), workers)
	for _, size := range slices.Concat(s.Storage.Checkouts, s.Storage.Diverged) {
		if whole := workload.Bytes(s.Documents); size.Data < whole {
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
		if math.Abs(values[WriteAck][i]+values[AckToObserved][i]-whole) > roundingMS {
			return []string{fmt.Sprintf("sample %d of %s is not the sum of %s and %s", i, WriteToObserved, WriteAck, AckToObserved)}
		}
	}
	return nil
}
