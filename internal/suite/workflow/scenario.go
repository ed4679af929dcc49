package workflow

import (
	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/sys/host"
)

// A Scenario is the record of one measured cell.
type Scenario struct {
	Cell
	ImportHeadLSN        int64                    `json:"import_head_lsn"`
	SnapshotsAfterImport int                      `json:"snapshots_after_import"`
	Summaries            map[string]stats.Summary `json:"summaries"`
	Storage              Storage                  `json:"storage"`
	// Noise and Environment are absent from Argon's own bundles.
	Noise       *host.Noise         `json:"noise,omitempty"`
	Environment *bundle.Environment `json:"environment,omitempty"`
	Samples     []Sample            `json:"samples"`
}

// A Sample is one timed operation. Iterations count in the order of starting.
type Sample struct {
	Operation string  `json:"operation"`
	Iteration int     `json:"iteration"`
	MS        float64 `json:"ms"`
}

// Storage holds a cell's observations of size.
type Storage struct {
	// Checkpointed says whether allocation was brought up to date before each observation.
	Checkpointed     bool           `json:"checkpointed"`
	BeforeForks      mongodb.Size   `json:"metadata_before_forks"`
	AfterForks       mongodb.Size   `json:"metadata_after_forks"`
	Checkouts        []mongodb.Size `json:"checkout_copies"`
	BeforeDivergence mongodb.Size   `json:"metadata_before_divergence"`
	AfterCapture     mongodb.Size   `json:"metadata_after_capture"`
	AfterSnapshots   mongodb.Size   `json:"metadata_after_divergence_snapshots"`
	Diverged         []mongodb.Size `json:"divergent_physical_copies"`
	CapturedRecords  int64          `json:"captured_records"`
	LogBytes         int64          `json:"wal_bson_bytes"`
	ChangedBytes     int64          `json:"changed_document_bson_bytes"`
}

// LogRatio is the stored log's bytes over those of the changed documents, each counted once.
func (s Storage) LogRatio() float64 { return float64(s.LogBytes) / float64(s.ChangedBytes) }

// Values returns each metric's samples, in their order.
func (s Scenario) Values() map[string][]float64 {
	values := map[string][]float64{}
	for _, sample := range s.Samples {
		values[sample.Operation] = append(values[sample.Operation], sample.MS)
	}
	return values
}

func (s Scenario) summarize() map[string]stats.Summary {
	summaries := map[string]stats.Summary{}
	for name, values := range s.Values() {
		summaries[name] = stats.Summarize(values)
	}
	return summaries
}

// Figures returns the cell's medians as one trial of each metric.
func (s Scenario) Figures() []bundle.Figure {
	figures := make([]bundle.Figure, len(Metrics))
	for i, metric := range Metrics {
		figures[i] = bundle.Figure{Case: s.Case(), Metric: metric.Name, Value: s.Summaries[metric.Name].P50, Unit: "ms"}
	}
	return figures
}
