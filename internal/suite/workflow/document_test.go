package workflow

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page/html"
	"github.com/argonbench/argonbench/internal/sys/host"
)

// invented fills a matrix with random samples. It tests rendering, and is no measurement.
func invented(config Config) *Result {
	random := rand.New(rand.NewPCG(5, 6))
	r := &Result{Config: config}
	r.Metrics = config.Metrics()
	r.BundleFormat, r.Provenance.Engine = bundle.Format, &bundle.Engine{Name: bundle.Baseline}
	for _, cell := range config.Cells() {
		s := Scenario{Cell: cell, Noise: &host.Noise{CapacitySeconds: 100, Mongod: &host.Use{}}, Environment: &bundle.Environment{}}
		for _, metric := range r.Metrics {
			for i := range config.Samples(metric, cell) {
				s.Samples = append(s.Samples, Sample{Operation: metric.Name, Iteration: i, MS: 1 + random.ExpFloat64()})
			}
		}
		s.Summaries = s.summaries(r.Metrics)
		r.Scenarios = append(r.Scenarios, s)
	}
	return r
}

func TestThePageOfTheExpandedMatrixStaysSmall(t *testing.T) {
	page, err := html.Render(invented(Expanded()).Document())
	if err != nil || len(page) > 5e6 {
		t.Errorf("the page has %d bytes (%v)", len(page), err)
	}
}

func TestADisturbedCellIsFlagged(t *testing.T) {
	for want, noise := range map[string]host.Noise{
		"":                          {OthersSeconds: 5, StealSeconds: 1, Mongod: &host.Use{}},
		"other processes took 30%":  {OthersSeconds: 30, Mongod: &host.Use{}},
		"the hypervisor took 4% of": {OthersSeconds: 30, StealSeconds: 4},
	} {
		r := invented(Default())
		noise.CapacitySeconds = 100
		r.Scenarios[3].Noise = &noise
		report := string(r.Document().Markdown())
		if flagged := strings.Contains(report, "Disturbed: 1 of 8 cells"); flagged != (want != "") || !strings.Contains(report, want) {
			t.Errorf("%+v: flagged is %t, want %q", noise, flagged, want)
		}
	}
}

func TestScalingCoversEveryCell(t *testing.T) {
	r := invented(Default())
	for _, s := range r.Scenarios {
		for name, summary := range s.Summaries {
			// Workers cost nothing but in the largest, deepest cell.
			if summary.P50 = 1; name == Fork && s.Cell == r.Scenarios[len(r.Scenarios)-1].Cell {
				summary.P50 = 7
			}
			s.Summaries[name] = summary
		}
	}
	report := string(r.Document().Markdown())
	for _, want := range []string{
		"| Fork | ×1.00 to ×7.00 | ×1.00 to ×7.00 | ×1.00 to ×7.00 |", "| Import | ×1.00 | ×1.00 | ×1.00 |",
		"Steepest with workers 1 → 4: fork, ×7.00, at documents 10,000, depth 4.",
	} {
		if !strings.Contains(report, want) {
			t.Errorf("no %q in:\n%.4000s", want, report)
		}
	}
}
