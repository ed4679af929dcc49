package filesync

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/filesync/hazard"
	"github.com/argonbench/argonbench/internal/sys/prompt"
)

// Kind is the suite's entry in the wiring.
var Kind = suite.Kind{Name: "sync", Open: open, NewResult: func() suite.Result { return new(Result) }}

// The keys under which stages save their work.
const (
	identitiesKey = "sync-tools"
	conditionsKey = "sync-conditions"
)

// noDeadline stands for the whole run's. Each job has its own, and a person
// who is asked something may take their time.
const noDeadline = 100 * 365 * 24 * time.Hour

// A benchmark is one run of the suite.
type benchmark struct {
	run      *suite.Run
	config   Config
	local    local
	drivers  []driver // one for each tool
	prompter *prompt.Prompter
}

// A driver runs one tool.
type driver interface {
	// identify finds the tool, and says what it is. It changes nothing.
	identify(context.Context) (Identity, error)
	// startup returns five start-up times, in milliseconds.
	startup(context.Context) ([]float64, error)
	// newRound returns a new original, an empty replica and an empty remote.
	newRound(ctx context.Context, first bool) (*pair, error)
}

func open(run *suite.Run) (suite.Suite, error) {
	b := &benchmark{run: run, prompter: prompt.New(run.Stdin, run.Stderr, func() func() { return run.Progress.Pause() })}
	err := json.Unmarshal(run.Plan.Config, &b.config)
	if err == nil {
		err = b.config.Check()
	}
	if err == nil {
		b.local, err = readLocal(b.config, run.Plan)
	}
	if err != nil {
		return suite.Suite{}, err
	}
	b.hideSecrets()
	b.drivers = b.newDrivers()
	return suite.Suite{
		Timeout: noDeadline,
		Needs:   suite.Needs{Disk: 3*b.config.profile().After(0).Bytes() + 200<<20}, // both vaults and the remote
		Build:   b.build, Provision: b.provision, Seed: b.seed, Clean: b.removeRemoteFolder,
		Cells: suite.Fixed(b.cells()), Result: b.result,
	}, nil
}

func (b *benchmark) hideSecrets() {
	scrubber := b.run.Scrubber
	b.local.credentials.HideIn(scrubber)
	for _, d := range b.local.tools {
		d.HideIn(scrubber)
	}
	for side, dir := range b.local.vaults {
		scrubber.Label(dir, "<"+string(side)+">")
	}
	if b.local.url != nil {
		scrubber.Label(strings.TrimSuffix(b.local.url.String(), "/"), "<remote>")
	}
}

func (b *benchmark) newDrivers() []driver {
	switch b.config.driver(0) {
	case byHand:
		return []driver{&guidedDriver{plugin{b}}}
	case byObsidian:
		return []driver{&obsidianDriver{plugin: plugin{b}}}
	}
	var drivers []driver
	for _, d := range b.local.tools {
		drivers = append(drivers, &launchDriver{benchmark: b, definition: d})
	}
	return drivers
}

// cells takes the tools in turn within each round, so that a machine's drift
// favours none.
func (b *benchmark) cells() (cells []suite.Cell) {
	names := b.config.toolNames()
	perRound := 5*time.Second + time.Duration(len(b.config.profile().After(0).Files))*100*time.Millisecond
	for n := range b.config.Repeat {
		for i, name := range names {
			if b.config.Repeat > 1 {
				name += fmt.Sprint(", round ", n+1)
			}
			cells = append(cells, suite.Cell{
				ID: fmt.Sprintf("tool%d-round%d", i+1, n+1), Title: name, Estimate: perRound,
				Measure: func(ctx context.Context) (any, error) {
					stop := watchHost(ctx)
					round, err := b.measureRound(ctx, b.drivers[i], name, n == 0)
					round.Noise = stop()
					return record{Tool: i, Round: &round}, err
				},
			})
		}
	}
	if !b.config.Hazards {
		return cells
	}
	for i, name := range names {
		cells = append(cells, suite.Cell{
			ID: fmt.Sprintf("tool%d-hazards", i+1), Title: name + ", hazards", Estimate: time.Duration(len(hazard.All)) * time.Second,
			Measure: func(ctx context.Context) (any, error) {
				results, err := b.drivers[i].(*launchDriver).tryHazards(ctx)
				return record{Tool: i, Hazards: results}, err
			},
		})
	}
	return cells
}

func (b *benchmark) build(ctx context.Context) error {
	var identities []Identity
	for i, d := range b.drivers {
		id, err := d.identify(ctx)
		if err != nil {
			return err
		}
		id.Driver, id.Version = b.config.driver(i), b.run.Scrubber.Portable(id.Version)
		b.run.Progress.Logf("build     %s: %s", id.Name, page.Printable(cmp.Or(id.Version, "no version")))
		identities = append(identities, id)
	}
	b.run.Provenance.Programs = slices.Concat(each(identities, Identity.programs)...)
	return b.run.Save(identitiesKey, identities)
}

// within bounds a job that could hang.
func within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("stopped at its deadline, after %v", limit))
}

// oneSync bounds the only job whose deadline the user sets.
func (c Config) oneSync(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, c.timeout(), fmt.Errorf("stopped after %v, the deadline of one sync (-timeout)", c.timeout()))
}

// oneStart bounds the start of a tool, or of its server.
func (c Config) oneStart(ctx context.Context) (context.Context, context.CancelFunc) {
	return within(ctx, min(c.timeout(), time.Minute))
}
