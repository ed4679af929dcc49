package workflow

import (
	"context"
	"slices"

	"github.com/argonbench/argonbench/internal/bundle"
)

// The standard metrics, in the order of their phases.
const (
	Import            = "import_ms"
	Fork              = "metadata_fork_ms"
	HeadAsShipped     = "head_materialize_as_shipped_ms"
	ExplicitSnapshot  = "explicit_snapshot_ms"
	HeadAfterSnapshot = "head_materialize_after_snapshot_ms"
	Historical25      = "historical_25pct_ms"
	Historical50      = "historical_50pct_ms"
	SandboxReady      = "sandbox_capture_ready_ms"
	FirstQuery        = "first_native_query_ms"
	WriteAck          = "native_write_ack_ms"
	AckToObserved     = "capture_ack_to_observed_ms"
	WriteToObserved   = "native_write_to_observed_ms"
	Divergence        = "divergence_bulk_and_capture_ms"
	DivergedSnapshot  = "divergence_snapshot_ms"
)

// What one sample of a metric is taken for.
const (
	perCell    = "cell"
	perWorker  = "worker"
	perFork    = "fork"
	perRead    = "read"
	perSandbox = "sandbox"
)

// A phase is a part of a trial, with the metrics that it samples.
type phase struct {
	name    string
	metrics []bundle.Metric
	run     func(*trial, context.Context) error
	// founding marks a phase that later ones build on. It runs even if its metrics
	// are not wanted, and only once in an engine's life.
	founding bool
}

// phases lists what a whole trial does, in order.
func (c Config) phases() []phase {
	return []phase{
		{name: "import", metrics: standard(Import), run: (*trial).importSource, founding: true},
		{name: "forks", metrics: standard(Fork), run: (*trial).forks},
		{name: "head reads", metrics: standard(HeadAsShipped), run: headReads(HeadAsShipped)},
		{name: "snapshot", metrics: standard(ExplicitSnapshot), run: (*trial).snapshotMain, founding: true},
		{name: "head reads", metrics: standard(HeadAfterSnapshot), run: headReads(HeadAfterSnapshot)},
		{name: "historical reads", metrics: standard(Historical25), run: historicalReads(Historical25, 25)},
		{name: "historical reads", metrics: standard(Historical50), run: historicalReads(Historical50, 50)},
		{name: "sandboxes", metrics: standard(sandboxMetrics()...), run: (*trial).sandboxes},
		{name: "divergence", metrics: standard(Divergence, DivergedSnapshot), run: (*trial).divergence},
	}
}

// standard returns the definitions of metrics that every bundle format has had.
func standard(names ...string) []bundle.Metric {
	return slices.DeleteFunc(bundle.FirstMetrics(name), func(m bundle.Metric) bool { return !slices.Contains(names, m.Name) })
}

// Metrics lists all that a whole trial samples.
func (c Config) Metrics() []bundle.Metric { return Script{Config: c}.Metrics() }

// batchSize is how many samples of a metric one run of its phase takes.
func (c Config) batchSize(metric bundle.Metric, cell Cell) int {
	return map[string]int{
		perCell: 1, perWorker: cell.Workers,
		perFork: c.MetadataSamples, perRead: c.ReadSamples, perSandbox: c.WorkflowSamples,
	}[metric.Per]
}

// runs is how often a trial runs the phase of a metric.
func (c Config) runs(metric bundle.Metric) int {
	if metric.Per == perCell || metric.Per == perWorker {
		return max(1, c.Repeats)
	}
	return 1
}

// Samples is how many samples of a metric a trial takes.
func (c Config) Samples(metric bundle.Metric, cell Cell) int {
	return c.batchSize(metric, cell) * c.runs(metric)
}

// HasWork reports whether the engine's work is counted for a metric, and whether the counts
// repeat exactly. They do not where capture decides by the clock when to write.
func HasWork(metric string) (counted, repeats bool) {
	counted = !slices.Contains([]string{FirstQuery, WriteAck, WriteToObserved}, metric)
	return counted, counted && metric != AckToObserved && metric != Divergence
}
