package bundle

import "slices"

// A Metric describes one kind of figure. raw.json lists its metrics, so that
// a reader needs to know none of them by name.
type Metric struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Unit  string `json:"unit"` // such as ms, bytes or errors
	// Better says which way the figure should move.
	Better Direction `json:"better"`
	// Definition is one sentence that says what is measured.
	Definition string `json:"definition"`
	// Per says what one sample is taken for, such as "read" or "worker". With
	// the configuration, it gives the number of samples that a cell must have.
	Per string `json:"per,omitempty"`
	// Headline marks the few metrics that a report's first screen shows.
	Headline bool `json:"headline,omitempty"`
}

// A Direction is the way in which a metric improves.
type Direction string

// The directions.
const (
	Lower  Direction = "lower"
	Higher Direction = "higher"
)

// Milliseconds is the unit of every time.
const Milliseconds = "ms"

// The statistical methods. A method whose arithmetic changes takes a new name.
const (
	// NearestRank summarizes one run's samples by nearest-rank percentiles.
	NearestRank = "nearest-rank"
	// PairedT judges the ratios of whole trials' medians by Student's t.
	PairedT = "paired-t"
	// TurnsT has the sides take turns at each call, and judges a fixed number of blocks by Student's t.
	TurnsT = "turns-t"
	// TurnsSequential takes the same turns, in blocks that go on until they decide.
	TurnsSequential = "turns-sequential"
)

// A Hazard names one situation that a subject was tried on.
type Hazard struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

// Metric returns the listed metric of that name.
func (h *Header) Metric(name string) (metric Metric, listed bool) {
	i := slices.IndexFunc(h.Metrics, func(m Metric) bool { return m.Name == name })
	if i < 0 {
		return Metric{}, false
	}
	return h.Metrics[i], true
}
