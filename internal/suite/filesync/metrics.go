package filesync

import (
	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/suite/filesync/hazard"
)

// The metrics that span both vaults' syncs. A tool that keeps running has no other times.
var (
	wholeVaultMetric = bundle.Metric{
		Name: "whole_vault", Title: "Whole vault", Unit: bundle.Milliseconds, Better: bundle.Lower, Headline: true,
		Definition: "Carrying the new vault from the original to the empty replica: the upload and the download.",
	}
	dailyEditMetric = bundle.Metric{
		Name: "daily_edit_median", Title: "Daily edit", Unit: bundle.Milliseconds, Better: bundle.Lower, Headline: true,
		Definition: "The median time to carry one of the ten daily edits from the original to the replica.",
	}
)

// describe states in a header what a run of this configuration measures and tries.
func (c Config) describe(header *bundle.Header) {
	header.Metrics = append(bundle.FirstMetrics("sync"), wholeVaultMetric, dailyEditMetric)
	header.Method = bundle.NearestRank
	if c.Hazards {
		header.Hazards = each(hazard.All, func(h hazard.Hazard) bundle.Hazard {
			return bundle.Hazard{ID: h.ID, Title: h.Title}
		})
	}
}
