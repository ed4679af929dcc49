package workflow

import (
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/mongodb"
)

func TestARecordThatAgreesWithItselfHasNoProblems(t *testing.T) {
	repeated := Smoke()
	repeated.Operations, repeated.Repeats = Operations{opAll}, 2
	repeated.Resolve()
	for _, config := range []Config{Smoke(), Default(), repeated} {
		if problems := invented(config).Check(); len(problems) > 0 {
			t.Errorf("with the operations %s: %q", config.Operations, problems)
		}
	}
}

// edit changes the first sample of a metric, and brings the summaries up to date, as a forger would.
func edit(r *Result, metric string, change func(*Sample)) {
	s := &r.Scenarios[0]
	for i := range s.Samples {
		if s.Samples[i].Operation == metric {
			change(&s.Samples[i])
			break
		}
	}
	s.Summaries = s.summaries(r.Metrics)
}

func TestCheckNamesEachWayInWhichARecordDisagreesWithItself(t *testing.T) {
	for want, change := range map[string]func(*Result, *Scenario){
		"but its samples give":                       func(_ *Result, s *Scenario) { s.Samples[0].MS /= 2 },
		"has 2 samples, and the configuration":       func(r *Result, _ *Scenario) { r.Config.MetadataSamples = 100 },
		"iterations 0 to 1, once each":               func(r *Result, _ *Scenario) { edit(r, Fork, func(s *Sample) { s.Iteration = 1 }) },
		"has a sample of 0 ms":                       func(r *Result, _ *Scenario) { edit(r, Fork, func(s *Sample) { s.MS = 0 }) },
		"is not the sum of":                          func(r *Result, _ *Scenario) { edit(r, WriteAck, func(s *Sample) { s.MS /= 2 }) },
		"an unknown operation":                       func(_ *Result, s *Scenario) { s.Samples = append(s.Samples, Sample{Operation: "nap_ms", MS: 1}) },
		"captured_records is 5":                      func(_ *Result, s *Scenario) { s.Storage.CapturedRecords = 5 },
		"changed_document_bson_bytes is 1":           func(_ *Result, s *Scenario) { s.Storage.ChangedBytes = 1 },
		"number of divergent_physical_copies is 0":   func(_ *Result, s *Scenario) { s.Storage.Diverged = nil },
		"number of checkout_copies is 1":             func(_ *Result, s *Scenario) { s.Storage.Checkouts = s.Storage.Checkouts[:1] },
		"a checked-out copy has 1 data bytes":        func(_ *Result, s *Scenario) { s.Storage.Checkouts[1] = mongodb.Size{Data: 1} },
		"no import ends at LSN 99":                   func(_ *Result, s *Scenario) { s.ImportHeadLSN = 99 },
		"lacks its noise":                            func(_ *Result, s *Scenario) { s.Noise = nil },
		"another environment than the run":           func(r *Result, _ *Scenario) { r.Environment.MongoVersion = "9.0.0" },
		"depth 4 is missing":                         func(r *Result, _ *Scenario) { r.Config.Depths = []int{1, 4} },
		"is repeated, or not in the configuration":   func(r *Result, s *Scenario) { r.Scenarios = append(r.Scenarios, *s) },
		"config: -read-samples must be at least 1":   func(r *Result, _ *Scenario) { r.Config.ReadSamples = 0 },
		"disagree on whether the audit was skipped":  func(r *Result, _ *Scenario) { r.Config.SkipAudit = true },
		"the audit has not passed the binary binary": func(r *Result, _ *Scenario) { r.Audit = new(bundle.Audit) },
	} {
		r := invented(Smoke())
		change(r, &r.Scenarios[0])
		if problems := strings.Join(r.Check(), "\n"); !strings.Contains(problems, want) {
			t.Errorf("no %q in:\n%s", want, problems)
		}
	}
}
