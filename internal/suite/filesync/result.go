package filesync

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/filesync/hazard"
)

// A Result is the content of a sync run's raw.json.
type Result struct {
	bundle.Header
	Config     Config       `json:"config"`
	Conditions Conditions   `json:"conditions"`
	Tools      []ToolResult `json:"tools"`
}

// A ToolResult is all that was found about one tool.
type ToolResult struct {
	Identity  `json:"identity"`
	Signature Signature `json:"signature"`
	// AllDeviations are the run's and the tool's own.
	AllDeviations []string        `json:"deviations"`
	Rounds        []Round         `json:"rounds"`
	Hazards       []hazard.Result `json:"hazards,omitempty"`
}

// A record is what one cell found: a round, or the hazards' outcomes.
type record struct {
	Tool    int             `json:"tool"`
	Round   *Round          `json:"round,omitempty"`
	Hazards []hazard.Result `json:"hazards,omitempty"`
}

func (b *benchmark) result(header bundle.Header, cells []json.RawMessage) (suite.Result, error) {
	r := &Result{Header: header, Config: b.config}
	r.describe()
	var identities []Identity
	records, decodeErr := suite.Decode[record](cells)
	_, identitiesErr := b.run.Load(identitiesKey, &identities)
	_, conditionsErr := b.run.Load(conditionsKey, &r.Conditions)
	if err := errors.Join(decodeErr, identitiesErr, conditionsErr); err != nil {
		return nil, err
	}
	r.Tools = each(identities, func(id Identity) ToolResult {
		return ToolResult{Identity: id, Signature: r.signatureOf(id), AllDeviations: r.deviationsOf(id)}
	})
	for _, cell := range records {
		if t := &r.Tools[cell.Tool]; cell.Round != nil {
			t.Rounds = append(t.Rounds, *cell.Round)
		} else {
			t.Hazards = cell.Hazards
		}
	}
	return r, nil
}

func (r *Result) deviationsOf(id Identity) []string {
	return slices.Concat([]string{}, r.Config.deviations(), id.Deviations)
}

// Outline implements suite.Result.
func (r *Result) Outline() suite.Outline {
	scope := []string{r.Config.Profile + " vault"}
	if r.Config.Repeat > 1 {
		scope = append(scope, page.Plural(r.Config.Repeat, "round"))
	}
	if r.Config.Hazards {
		scope = append(scope, "hazards")
	}
	if len(r.missing()) > 0 {
		scope = append(scope, "incomplete signature")
	}
	outline := suite.Outline{Subject: strings.Join(r.names(), ", "), Scope: strings.Join(scope, ", ")}
	for _, t := range r.Tools {
		outline.Figures = append(outline.Figures, r.figuresOf(t)...)
	}
	return outline
}

func (r *Result) figuresOf(t ToolResult) (figures []bundle.Figure) {
	add := func(metric string, value float64, unit string) {
		name := fmt.Sprintf("tool=%s/profile=%s", strings.NewReplacer(" ", "_", "/", "_").Replace(t.Name), r.Config.Profile)
		figures = append(figures, bundle.Figure{Case: name, Metric: metric, Value: value, Unit: unit})
	}
	for _, round := range t.Rounds {
		f := round.Figures
		add("startup", f.StartupMS, "ms")
		add("upload", f.UploadMS, "ms")
		add("download", f.DownloadMS, "ms")
		add("daily_original_median", f.DailyOriginal.Median, "ms")
		add("daily_replica_median", f.DailyReplica.Median, "ms")
		add("validation", float64(f.Errors.Strict), "errors")
	}
	if r.Config.Hazards {
		add("hazards_lost_data", float64(len(t.losses())), "errors")
	}
	return figures
}

func (t ToolResult) losses() []hazard.Result {
	return slices.DeleteFunc(slices.Clone(t.Hazards), func(h hazard.Result) bool { return h.Outcome != hazard.LostData })
}
