package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/engine"
	"github.com/argonbench/argonbench/internal/search"
	"github.com/argonbench/argonbench/internal/suite"
)

// Kind is the suite's entry in the wiring.
var Kind = suite.Kind{Name: "audit", Open: open, NewResult: func() suite.Result { return new(Result) }}

// Config says what the audit command tries.
type Config struct {
	search.Options
	// EveryTriple tries them all first, and leaves the whole Duration to random programs.
	EveryTriple bool `json:"every_triple,omitempty"`
}

// Validate names the first flag whose value cannot be run.
func (c Config) Validate() error { return search.Validate(c.Options, parse) }

func (c Config) trials() []trial {
	if c.Replay != "" {
		return nil
	}
	return trials
}

// An auditor is a run with its options.
type auditor struct {
	run    *suite.Run
	config Config
}

// A record is what one cell leaves. Only one of its parts is set.
type record struct {
	Behaviour *Behaviour `json:"behaviour,omitempty"`
	Search    *Search    `json:"search,omitempty"`
}

func open(run *suite.Run) (suite.Suite, error) {
	a := auditor{run: run}
	if err := json.Unmarshal(run.Plan.Config, &a.config); err != nil {
		return suite.Suite{}, err
	}
	var cells []suite.Cell
	for _, t := range a.config.trials() {
		// With no estimate, a trial's pace does not scale the forecast of the search, whose length is fixed.
		cells = append(cells, suite.Cell{ID: t.ID, Title: t.ID, Measure: func(ctx context.Context) (any, error) {
			behaviour, err := t.score(ctx, run, bundle.Subject)
			if err == nil && behaviour.Score != right {
				run.Progress.Logf("audit     %s: %s", t.Title, behaviour.Score)
			}
			return record{Behaviour: &behaviour}, err
		}})
	}
	cells = append(cells, suite.Cell{ID: "search", Title: a.config.Title(), Estimate: a.config.Duration, Measure: a.search})
	s := suite.Suite{Timeout: a.config.Duration + search.MostMisses*a.config.Shrink + 3*time.Hour, Members: 1, Cells: suite.Fixed(cells), Result: a.result}
	return s, cmp.Or(a.config.Validate(), engine.CheckEnvironment())
}

func (a auditor) search(ctx context.Context) (any, error) {
	s := newSearcher(a.run, bundle.Subject, a.config.Shrink)
	if a.config.Replay != "" {
		return record{Search: &s.tried}, s.report(s.replay(ctx, mustParse(a.config.Replay)))
	}
	err := s.report(s.tryAll(ctx, a.config))
	if len(s.Misses) > 0 {
		err = fmt.Errorf("%w\n%s", err, s.tried.summary(a.config))
	}
	return record{Search: &s.tried}, err
}

func (a auditor) result(header bundle.Header, cells []json.RawMessage) (suite.Result, error) {
	records, err := suite.Decode[record](cells)
	r := &Result{Header: header, Config: a.config}
	r.Metrics = []bundle.Metric{stepsMetric}
	for _, t := range a.config.trials() {
		r.Hazards = append(r.Hazards, t.Hazard)
	}
	for _, record := range records {
		if record.Behaviour != nil {
			r.Behaviours = append(r.Behaviours, *record.Behaviour)
		} else if record.Search != nil {
			r.Search = *record.Search
		}
	}
	return r, err
}
