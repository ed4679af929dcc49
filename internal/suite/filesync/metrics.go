package filesync

import (
	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/suite/filesync/hazard"
)

// describe states in the header what the run measured and tried.
func (r *Result) describe() {
	r.Metrics, r.Method = bundle.FirstMetrics(r.Suite), bundle.NearestRank
	if r.Config.Hazards {
		r.Hazards = each(hazard.All, func(h hazard.Hazard) bundle.Hazard {
			return bundle.Hazard{ID: h.ID, Title: h.Title}
		})
	}
}
