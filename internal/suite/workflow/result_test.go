package workflow

import (
	"math/rand/v2"
	"slices"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/sys/host"
	"github.com/argonbench/argonbench/internal/workload"
)

// invented fills a matrix with random samples that agree with its configuration. It is no measurement.
func invented(config Config) *Result {
	random := rand.New(rand.NewPCG(5, 6))
	r := &Result{Config: config}
	r.BundleFormat, r.Metrics = bundle.Format, config.Metrics()
	r.Provenance.Engine, r.Provenance.Build = &bundle.Engine{Name: bundle.Baseline}, &bundle.Build{BinarySHA256: "binary"}
	for _, cell := range config.Cells() {
		s := Scenario{
			Cell: cell, ImportHeadLSN: int64(cell.Documents), Storage: inventedStorage(config, cell),
			Noise: &host.Noise{CapacitySeconds: 100, Mongod: &host.Use{}}, Environment: &bundle.Environment{},
		}
		values := map[string][]float64{}
		for _, metric := range r.Metrics {
			for i := range config.Samples(metric, cell) {
				value := 1 + random.ExpFloat64()
				if metric.Name == WriteToObserved {
					value = values[WriteAck][i] + values[AckToObserved][i]
				}
				values[metric.Name] = append(values[metric.Name], value)
			}
			s.record(metric, values[metric.Name])
		}
		s.Summaries = s.summaries(r.Metrics)
		r.Scenarios = append(r.Scenarios, s)
	}
	return r
}

func inventedStorage(config Config, cell Cell) Storage {
	whole, changed := []mongodb.Size{{Data: workload.Bytes(cell.Documents)}}, config.changed(cell)
	return Storage{
		Checkouts: slices.Repeat(whole, config.WorkflowSamples), Diverged: slices.Repeat(whole, cell.Workers),
		CapturedRecords: int64(cell.Workers * changed * config.DivergenceRounds), ChangedBytes: int64(cell.Workers) * workload.Bytes(changed),
	}
}
