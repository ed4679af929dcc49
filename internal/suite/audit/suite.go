package audit

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/engine"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/progress"
)

// Kind is the suite's entry in the wiring.
var Kind = suite.Kind{Name: "audit", Open: open, NewResult: func() suite.Result { return new(Result) }}

const longest = 7 * 24 * time.Hour

// Config says what the audit command tries.
type Config struct {
	Seed uint64 `json:"seed,omitempty"`
	// Duration is the time after which no further random program is begun.
	Duration time.Duration `json:"duration_ns,omitempty"`
	// Shrink is the time that may go on cutting down the steps of a miss.
	Shrink time.Duration `json:"shrink_ns"`
	// Replay is the text of a program to run, in place of all others.
	Replay string `json:"replay,omitempty"`
}

// Validate names the first flag whose value cannot be run.
func (c Config) Validate() error {
	switch {
	case c.Shrink < 0 || c.Shrink > longest:
		return fmt.Errorf("-shrink must be from 0 to %s", longest)
	case c.Replay != "":
		if _, err := parse(c.Replay); err != nil {
			return fmt.Errorf("-replay: %w", err)
		}
	case c.Duration <= 0 || c.Duration > longest:
		return fmt.Errorf("-duration must be above 0 and at most %s", longest)
	}
	return nil
}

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
			behaviour, err := t.score(ctx, run)
			if err == nil && behaviour.Score != right {
				run.Progress.Logf("audit     %s: %s", t.Title, behaviour.Score)
			}
			return record{Behaviour: &behaviour}, err
		}})
	}
	title := fmt.Sprint("programs of seed ", a.config.Seed)
	if a.config.Replay != "" {
		title = "the steps to replay"
	}
	cells = append(cells, suite.Cell{ID: "search", Title: title, Estimate: a.config.Duration, Measure: a.search})
	s := suite.Suite{Timeout: a.config.Duration + a.config.Shrink + time.Hour, Members: 1, Cells: suite.Fixed(cells), Result: a.result}
	return s, cmp.Or(a.config.Validate(), engine.CheckEnvironment())
}

// search runs the short program and then random ones, or else the one to replay.
func (a auditor) search(ctx context.Context) (any, error) {
	found, mode := Search{Steps: map[string]int{}}, thorough
	if a.config.Replay != "" {
		mode = lenient
	}
	steps := mustParse(cmp.Or(a.config.Replay, shortText))
	for began := time.Now(); found.Programs < 1 || time.Since(began) < a.config.Duration; {
		o, err := play(ctx, a.run, bundle.Subject, steps, mode)
		switch {
		case err != nil:
			return nil, err
		case o.miss != nil:
			return nil, a.explain(ctx, o, mode)
		case mode == lenient && len(o.lacking) > 0:
			return nil, fmt.Errorf("the steps need operations that this engine lacks: %s", strings.Join(o.lacking, ", "))
		}
		found.add(o)
		a.run.Progress.Statusf("%s agree with the model", page.Plural(found.total(), "step"))
		steps = randomProgram(a.config.Seed, uint64(found.Programs))
	}
	return record{Search: &found}, nil
}

// explain shrinks a miss, and returns it with its steps. However that goes, the miss stands.
func (a auditor) explain(ctx context.Context, o outcome, mode mode) error {
	_ = a.run.KeepIfWrong(o.failure()) // now, in case this process is killed; the stage does it again
	if a.config.Shrink > 0 {
		a.run.Progress.Logf("audit     a miss after %s; shrinking for up to %s", page.Plural(len(o.taken), "step"), progress.Duration(a.config.Shrink))
		deadline := time.Now().Add(a.config.Shrink)
		shrink(o.taken, mode == lenient, func(candidate program) (failing program, stop bool) {
			a.run.Progress.Statusf("shrinking: %s", page.Plural(len(o.taken), "step"))
			shorter, err := play(ctx, a.run, bundle.Subject, candidate, mode)
			if err == nil && shorter.replaces(o) {
				o, failing = shorter, shorter.taken
				_ = a.run.KeepIfWrong(o.failure())
			}
			return failing, err != nil || time.Now().After(deadline)
		})
	}
	var listing strings.Builder
	for i, s := range o.taken {
		fmt.Fprintf(&listing, "%4d  %s\n", i+1, s)
	}
	return errors.Join(fmt.Errorf("the engine and the model part in these steps:\n%s%w", &listing, o.failure()), keepSteps(a.run, o))
}

// replaces reports whether a shorter program's miss is as grave as the one being shrunk.
// A wrong answer is graver than a refusal, a crash or a hang.
func (o outcome) replaces(longer outcome) bool {
	return o.miss != nil && (suite.IsWrong(o.miss) || !suite.IsWrong(longer.miss))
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
