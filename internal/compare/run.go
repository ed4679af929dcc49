package compare

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/suite"
)

// An Arena measures a contest, in one run. R is what it keeps of each side in each block.
type Arena[R Record] struct {
	// Suite has all that comes before the blocks: what is built, started, seeded and audited.
	// Its Cells and Result are the comparison's to fill in.
	suite.Suite

	// Block starts both sides afresh, and samples what is asked for, in turns.
	Block func(context.Context, Request, *Turns) (base, subject R, err error)

	// The rest may be nil.

	// Prepare completes the contest with what earlier stages have saved, such as its cases, and lists
	// any cells that come before the blocks. It is called before every step, and by show at any stage.
	Prepare func() ([]suite.Cell, error)
	// Count returns the work of one call of each named metric that has Counts. Each has the case's Key.
	Count func(ctx context.Context, side bundle.Side, in Case, metrics []string) ([]bundle.Work, error)
	// Profile takes a second or two of CPU profile of each side, and is called until the cause is
	// clear or time is up. It returns nil if the metric or a side cannot be profiled.
	Profile func(context.Context, Pair, *Turns) (*Profiles, error)
	// ProfilesAllocations says that Profile may be given a pair whose count is of allocations or
	// their bytes. It is then called once, for a profile of allocations.
	ProfilesAllocations bool
	// Estimate is roughly how long a block takes.
	Estimate func(Case) time.Duration
}

// NewKind returns a contest's entry in the wiring. Its name ends in "compare". open is as suite.Kind's
// Open, but is given the contest, decoded and valid.
func NewKind[C any, P interface {
	*C
	Contest
}, R Record](name string, open func(*suite.Run, P) (Arena[R], error),
) suite.Kind {
	return suite.Kind{
		Name:      name,
		NewResult: func() suite.Result { return &File[R]{Result: Result{Config: Config{Contest: P(new(C))}}} },
		Open: func(run *suite.Run) (suite.Suite, error) {
			contest := P(new(C))
			config := Config{Contest: contest}
			if err := json.Unmarshal(run.Plan.Config, &config); err != nil {
				return suite.Suite{}, err
			}
			if err := config.Validate(); err != nil {
				return suite.Suite{}, err
			}
			arena, err := open(run, contest)
			return arena.Open(run, config), err
		},
	}
}

// Open returns the suite that holds a comparison in the arena. Its result is a *File[R].
func (a Arena[R]) Open(run *suite.Run, config Config) suite.Suite {
	m := &match[R]{Arena: a, run: run, config: config}
	s := a.Suite
	s.Cells, s.Result = m.steps, m.result
	return s
}

// A match counts each case's work, measures blocks until the tally wants no more, and then profiles what regressed.
type match[R Record] struct {
	Arena[R]
	run    *suite.Run
	config Config
	// tally is nil until the contest knows its cases.
	tally *tally
	// kept are the steps of the blocks that the tally has seen.
	kept []suite.Cell
}

// A step is what one of a match's cells leaves. At most one of its parts is set.
type step[R Record] struct {
	*BlockOf[R]
	Work    *Work    `json:"work,omitempty"`
	Profile *Profile `json:"profile,omitempty"`
	// Rounds and Length are how a comparison of sync tools once kept a block.
	Rounds []R `json:"rounds,omitempty"`
	Length *struct {
		Seconds float64 `json:"seconds"`
	} `json:"block,omitempty"`
}

// block returns the step's block, which is the nth of the run, or nil if it has none.
func (s step[R]) block(n int) *BlockOf[R] {
	if s.Length != nil && len(s.Rounds) == len(Sides) {
		return &BlockOf[R]{Slot{Number: n}, bundle.Base, s.Length.Seconds, s.Rounds[0], s.Rounds[1]}
	}
	return s.BlockOf
}

// steps lists the finished steps, and those that are known to follow.
func (m *match[R]) steps() ([]suite.Cell, error) {
	steps, err := m.prepare()
	if err != nil || m.tally == nil {
		return steps, err
	}
	if err := m.catchUp(); err != nil {
		return nil, err
	}
	for _, in := range m.tally.cases {
		if m.Count != nil && (!m.config.OnlyGated || m.tally.gatedCases[in]) {
			steps = append(steps, m.countingStep(in))
		}
	}
	steps = append(steps, m.kept...)
	foreseen := m.tally.foreseen()
	for _, slot := range foreseen {
		steps = append(steps, m.blockStep(slot))
	}
	if len(foreseen) == 0 && m.config.Profile && m.Profile != nil {
		findings, _ := m.tally.findings()
		allocations, err := m.allocationFindings()
		if err != nil {
			return nil, err
		}
		for _, f := range toProfile(findings, allocations) {
			steps = append(steps, m.profilingStep(f))
		}
	}
	return steps, nil
}

// prepare starts the tally as soon as it is known what can be measured.
func (m *match[R]) prepare() (steps []suite.Cell, err error) {
	if m.Prepare != nil {
		steps, err = m.Prepare()
	}
	if err != nil || m.tally != nil || len(m.config.Contest.Cases()) == 0 {
		return steps, err
	}
	if m.config.GateList != "" {
		if err := m.config.SetGate(m.config.GateList); err != nil {
			return nil, err
		}
	}
	if err := m.config.Validate(); err != nil {
		return nil, err
	}
	m.tally = newTally(m.config, new(bundle.Header))
	return steps, nil
}

// catchUp gives the tally the blocks that have been saved since it was last asked.
func (m *match[R]) catchUp() error {
	for slot, due := m.tally.next(); due; slot, due = m.tally.next() {
		var saved step[R]
		cell := m.blockStep(slot)
		found, err := m.run.Load(suite.CellKey(cell.ID), &saved)
		if err != nil || !found {
			return err
		}
		block := cmp.Or(saved.block(slot.Number), new(BlockOf[R])).Trials()
		if problems := m.tally.check(block); len(problems) > 0 {
			return fmt.Errorf("the run's record of %s is damaged: %s", slot, problems[0])
		}
		m.kept = append(m.kept, cell)
		m.tally.add(block)
	}
	return nil
}

func (m *match[R]) estimate(in Case) time.Duration {
	if m.Estimate == nil {
		return time.Second
	}
	return m.Estimate(in)
}

func (m *match[R]) turns(slot Slot) *Turns {
	return NewTurns(m.config.Seed, slices.Index(m.tally.cases, slot.Case), slot.Number)
}

func (m *match[R]) countingStep(in Case) suite.Cell {
	return suite.Cell{
		ID: fileName(in.ID() + "-work"), Title: strings.TrimPrefix(in.String()+", counting work", ", "), Estimate: m.estimate(in) / 2,
		Measure: func(ctx context.Context) (any, error) {
			metrics := m.config.gatedIn(in)
			if !m.config.OnlyGated {
				metrics = names(m.config.Contest.Metrics(in))
			}
			counted := map[bundle.Side][]bundle.Work{}
			for _, side := range Sides {
				work, err := m.Count(ctx, side, in, metrics)
				if err != nil {
					return nil, fmt.Errorf("the %s: %w", m.config.sideWord(side), err)
				}
				counted[side] = work
			}
			return step[R]{Work: &Work{in, counted[bundle.Base], counted[bundle.Subject]}}, nil
		},
	}
}

func (m *match[R]) blockStep(slot Slot) suite.Cell {
	id := fileName(fmt.Sprintf("%s-block-%d", slot.Case.ID(), slot.Number))
	if slot.Case == (Case{}) {
		id = fmt.Sprint("block", slot.Number)
	}
	request := m.tally.request(slot)
	return suite.Cell{
		ID: id, Title: request.Status(), Estimate: m.estimate(slot.Case),
		Measure: func(ctx context.Context) (any, error) {
			began, turns := time.Now(), m.turns(slot)
			base, subject, err := m.Block(ctx, request, turns)
			if err != nil {
				return nil, err
			}
			block := BlockOf[R]{slot, cmp.Or(turns.first, bundle.Base), time.Since(began).Seconds(), base, subject}
			if problems := m.tally.check(block.Trials()); len(problems) > 0 {
				return nil, errors.New(problems[0]) // and it is not kept, so that a resume takes it anew
			}
			return step[R]{BlockOf: &block}, nil
		},
	}
}

func (m *match[R]) result(header bundle.Header, cells []json.RawMessage) (suite.Result, error) {
	if _, err := m.prepare(); err != nil {
		return nil, err
	}
	steps, err := suite.Decode[step[R]](cells)
	if err != nil {
		return nil, err
	}
	header.Metrics, header.Method = m.config.allMetrics(), m.config.Method()
	file := &File[R]{Result: Result{Header: header, Config: m.config}, Records: []BlockOf[R]{}}
	for _, s := range steps {
		switch block := s.block(len(file.Records) + 1); {
		case s.Work != nil:
			file.Work = append(file.Work, *s.Work)
		case s.Profile != nil:
			file.Profiles = append(file.Profiles, *s.Profile)
		case block != nil:
			file.Records = append(file.Records, *block)
		}
	}
	judged := file.Comparison()
	judged.Judge()
	file.Result = *judged
	return file, nil
}

func names(metrics []Metric) (names []string) {
	for _, metric := range metrics {
		names = append(names, metric.Name)
	}
	return names
}

var unfitForFile = regexp.MustCompile(`[^a-z0-9_-]+`)

// fileName makes a name fit for any file system, even one that ignores the case of letters. Two names stay two.
func fileName(name string) string {
	const longest = 80
	fit := unfitForFile.ReplaceAllString(strings.ToLower(name), "_")
	if fit == name && len(name) <= longest {
		return name
	}
	return fmt.Sprintf("%.*s-%.4x", longest, fit, sha256.Sum256([]byte(name)))
}
