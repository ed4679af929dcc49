package filesync

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/search"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/filesync/hazard"
)

// AuditKind is the entry in the wiring for the search for a tool's losses.
var AuditKind = suite.Kind{Name: "sync-audit", Open: openAudit, NewResult: func() suite.Result { return new(Audit) }}

// An AuditConfig says which tool is audited, and with which programs.
type AuditConfig struct {
	Config
	search.Options
	// EveryHazard tries them all first, and leaves the whole Duration to random programs.
	EveryHazard bool `json:"every_hazard,omitempty"`
}

// Check says what is wrong with the configuration, in terms of flags.
func (c AuditConfig) Check() error {
	if len(c.Tools) != 1 {
		return errors.New("-tool takes one shipped tool, definition's file or plugin's folder")
	}
	if err := search.Validate(c.Options, hazard.Parse); err != nil {
		return err
	}
	return c.Config.Check()
}

// An auditor is one run of an audit.
type auditor struct {
	*launchDriver
	options AuditConfig
	search  search.Search[hazard.Step]
	tried   Tried
	latest  hazard.Playing
}

func openAudit(run *suite.Run) (suite.Suite, error) {
	a := new(auditor)
	if err := json.Unmarshal(run.Plan.Config, &a.options); err != nil {
		return suite.Suite{}, err
	}
	if err := a.options.Check(); err != nil {
		return suite.Suite{}, err
	}
	b, err := openBenchmark(run, a.options.Config)
	if err != nil {
		return suite.Suite{}, err
	}
	a.launchDriver, a.tried.Steps = b.drivers[0].(*launchDriver), map[string]int{}
	a.search = search.Search[hazard.Step]{
		Play: a.playOne, Feasible: hazard.Settled, Simpler: hazard.Simpler, Shrink: a.options.Shrink,
		Found: func(miss search.Miss[hazard.Step]) {
			run.Progress.Logf("audit     %s, in %s", miss.Symptom, page.Plural(len(miss.Steps), "step"))
			_ = run.KeepIfWrong(miss.Failure()) // now, in case this process is killed; the stage does it again
		},
	}
	cell := suite.Cell{ID: "search", Title: a.options.Title(), Estimate: a.options.Duration, Measure: a.measure}
	s := b.stages(1)
	s.Provision, s.Seed, s.Cells, s.Result = b.makeRemoteFolder, nil, suite.Fixed([]suite.Cell{cell}), a.result
	return s, nil
}

func (a *auditor) measure(ctx context.Context) (any, error) {
	explore := a.explore
	if a.options.Replay != "" {
		explore = a.replay
	}
	err := explore(ctx)
	if err == nil && a.search.Misses == nil && a.options.Replay == "" && a.tried.FailedLoudly == a.tried.Programs {
		err = fmt.Errorf("the tool failed in every program, so nothing shows that it keeps notes: %s", a.tried.ShortestFailure.Detail)
	}
	return a.tried, errors.Join(a.search.Report(a.run.Path(), a.run.Scrubber.Portable), err)
}

func (a *auditor) replay(ctx context.Context) error {
	steps, _ := hazard.Parse(a.options.Replay) // Check has accepted it
	agreed, err := a.search.Try(ctx, steps)
	if agreed && a.latest.Failure == nil && a.latest.Untried != "" {
		return fmt.Errorf("the steps could not all be tried: %s", a.latest.Untried)
	}
	return err
}

// explore plays the hazards, and then random programs for the rest of the time.
// Cutting down a hazard's loss does not count, or an early one would hide the later ones.
func (a *auditor) explore(ctx context.Context) (err error) {
	left := a.options.Duration
	queue := hazard.Groups(hazard.All)
	for len(queue) > 0 && left > 0 && !a.search.Full() {
		group := queue[0].Without(queue[0].Beyond(a.canInject))
		queue = queue[1:]
		if len(group) == 0 {
			continue
		}
		began := time.Now()
		miss, err := a.playOne(ctx, group.Steps())
		if !a.options.EveryHazard {
			left -= time.Since(began)
		}
		switch {
		case err != nil:
			return err
		case miss != nil:
			rest, err := a.explain(ctx, group, *miss)
			if err != nil {
				return err
			}
			queue = append(queue, rest)
		case a.latest.Failure != nil && len(group) > 1: // one hazard's failure may have kept the others from being tried
			queue = append(queue, group.Split(nil)...)
		default:
			a.tried.Hazards += len(group)
		}
	}
	a.tried.Random, err = a.search.Random(ctx, a.options.Seed, left, hazard.Random)
	return err
}

// explain cuts a group's miss down by way of the hazards in whose folders it lies, which
// is much faster than to start from the whole. It returns those that are still to be played.
func (a *auditor) explain(ctx context.Context, group hazard.Group, miss search.Miss[hazard.Step]) (hazard.Group, error) {
	const mostPlayed = 4
	suspects, shown := group.Suspects(a.latest.Losses), false
	for _, h := range suspects[:min(len(suspects), mostPlayed)] {
		agreed, err := a.search.Try(ctx, h.Steps)
		if err != nil {
			return nil, err
		}
		shown = shown || !agreed
	}
	if shown {
		return group.Without(suspects), nil
	}
	agreed, err := a.search.Try(ctx, miss.Steps)
	if agreed { // the miss stands even if it takes luck to show it again
		miss.Times = 1
		a.search.Misses = append(a.search.Misses, miss)
	}
	return nil, err
}

// playOne returns a loss or a hang as a miss. A tool may fail loudly, and that is only counted.
func (a *auditor) playOne(ctx context.Context, steps []hazard.Step) (*search.Miss[hazard.Step], error) {
	p, err := a.play(ctx, steps)
	a.latest = p
	switch {
	case err != nil:
		return nil, err
	case p.Losses != nil:
		loss := p.Losses[0]
		return &search.Miss[hazard.Step]{Steps: p.Steps, Err: suite.Wrong(loss.Rule, loss.Expected, loss.Found), Wrong: true, Symptom: loss.Rule}, nil
	case p.Blocked:
		return nil, fmt.Errorf("the tool failed in a plain sync of a few notes: %w", p.Failure)
	case p.Hung():
		return &search.Miss[hazard.Step]{Steps: p.Steps, Err: p.Failure, Symptom: "the tool hangs"}, nil
	}
	a.tried.Programs++
	for _, step := range p.Steps {
		verb, _, _ := strings.Cut(step.String(), " ")
		a.tried.Steps[verb]++
	}
	if p.Failure != nil {
		a.tried.FailedLoudly++
		if a.tried.ShortestFailure == nil || len(p.Steps) < strings.Count(a.tried.ShortestFailure.Steps, "\n") {
			a.tried.ShortestFailure = new(a.portable(p.Result()))
		}
	}
	a.run.Progress.Statusf("%s lost nothing", page.Plural(a.tried.Programs, "program"))
	return nil, nil
}

func (a *auditor) result(header bundle.Header, cells []json.RawMessage) (suite.Result, error) {
	r := &Audit{Header: header, Config: a.options}
	r.Metrics = []bundle.Metric{auditedSteps}
	var identities []Identity
	if _, err := a.run.Load(identitiesKey, &identities); err != nil {
		return nil, err
	}
	r.Tool = identities[0]
	if len(cells) == 0 {
		return r, nil
	}
	return r, json.Unmarshal(cells[0], &r.Tried)
}
