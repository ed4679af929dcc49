package stats

import "encoding/json"

// A Summary describes samples by nearest-rank percentiles.
type Summary struct {
	N   int     `json:"n"`
	Min float64 `json:"min"`
	P50 float64 `json:"p50"`
	P95 float64 `json:"p95"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
	// Unit is empty for milliseconds.
	Unit string `json:"unit"`
}

// timeSummary is how a Summary of times is written. Its keys are those of Argon's published format.
type timeSummary struct {
	N    int     `json:"n"`
	Min  float64 `json:"min_ms"`
	P50  float64 `json:"p50_ms"`
	P95  float64 `json:"p95_ms"`
	P99  float64 `json:"p99_ms"`
	Max  float64 `json:"max_ms"`
	Unit string  `json:"unit,omitempty"`
}

// plainSummary is a Summary without the methods below.
type plainSummary Summary

// In returns the summary as one of samples in a unit.
func (s Summary) In(unit string) Summary {
	if unit != "ms" {
		s.Unit = unit
	}
	return s
}

// MarshalJSON keeps any figure that is not a time out of the keys that end in _ms.
func (s Summary) MarshalJSON() ([]byte, error) {
	if s.Unit == "" {
		return json.Marshal(timeSummary(s))
	}
	return json.Marshal(plainSummary(s))
}

// UnmarshalJSON reads either form.
func (s *Summary) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, (*timeSummary)(s)); err != nil || s.Unit == "" {
		return err
	}
	return json.Unmarshal(data, (*plainSummary)(s))
}
