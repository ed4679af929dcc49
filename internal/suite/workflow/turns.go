package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/suite"
)

// leastIdleWait bounds the wait for an engine's background work after a short call.
// After a longer one, the bound is a multiple of its time.
const leastIdleWait, idleWaitFactor = 50 * time.Millisecond, 4

// untimed stands for a metric where a side waits to do something other than a timed call.
const untimed = ""

var errPartnerFailed = errors.New("the other side has failed")

// Paired is a trial of each side, whose samples were taken in turns.
type Paired struct {
	Base, Subject Scenario
	// First is the side that made the first timed call.
	First bundle.Side
}

// MeasureInTurns plays a script on both sides at once. A host drifts within a second, so
// the sides take turns at each call, or at one call by each worker. The coin picks who starts.
func MeasureInTurns(ctx context.Context, run *suite.Run, script Script, coin *rand.Rand) (Paired, error) {
	return playInTurns(ctx, script, coin, &player{run: run, side: bundle.Base}, &player{run: run, side: bundle.Subject})
}

// A partner is what a player has of the other side.
type partner struct {
	*player
	// wait lets the other side run until it is this side's turn for a metric. It
	// returns false if that side has failed.
	wait func(metric string) bool
}

func playInTurns(ctx context.Context, script Script, coin *rand.Rand, base, subject *player) (result Paired, err error) {
	side := func(p, other *player, scenario *Scenario) func(wait func(string) bool) error {
		return func(wait func(string) bool) (err error) {
			p.partner = &partner{other, wait}
			if *scenario, err = p.play(ctx, script); err != nil {
				return fmt.Errorf("the %s: %w", p.side, err)
			}
			return nil
		}
	}
	first, err := alternate(coin, side(base, subject, &result.Base), side(subject, base, &result.Subject))
	if err != nil {
		return Paired{}, err
	}
	result.First = []bundle.Side{base.side, subject.side}[first]
	// Each side's watch on the host took the other engine for a stranger.
	a, b := result.Base.Noise, result.Subject.Noise
	a.OthersSeconds = max(0, a.OthersSeconds-b.Engine.CPUSeconds)
	b.OthersSeconds = max(0, b.OthersSeconds-a.Engine.CPUSeconds)
	return result, nil
}

// alternate runs two sides as coroutines, so that only one runs at a time. Both must wait at the
// same points. A metric's order flips after each turn, which gives A B B A A B ...: each side follows
// itself as often as it follows the other. It returns who made the first timed call, as 0 or 1.
func alternate(coin *rand.Rand, a, b func(wait func(metric string) bool) error) (began int, failure error) {
	var resume [2]func() (string, bool)
	for i, side := range []func(func(string) bool) error{a, b} {
		var stop func()
		resume[i], stop = iter.Pull(func(wait func(string) bool) {
			err := side(wait)
			failure = cmp.Or(failure, err)
		})
		defer stop()
	}
	leader, timed := map[string]int{}, false
	for metric, more := untimed, true; more; {
		first, begun := leader[metric]
		if !begun {
			first = coin.IntN(2)
		}
		if leader[metric] = 1 - first; metric != untimed && !timed {
			began, timed = first, true
		}
		for _, i := range []int{first, 1 - first} {
			if metric, more = resume[i](); failure != nil {
				return 0, failure
			}
		}
	}
	return began, nil
}

// turns are one side's turns at a metric. They also charge it with its engine's CPU time,
// whenever that is spent: work that is put off until after a call is still work.
// For a player with no partner they do nothing.
type turns struct {
	*player
	metric string
	// uncharged is the engine's CPU time before the first turn, and in checks.
	uncharged time.Duration
	patience  time.Duration
}

func (p *player) beginTurns(metric string) *turns {
	t := &turns{player: p, metric: metric, patience: leastIdleWait}
	if p.partner != nil {
		p.engine.AwaitIdle(t.patience)
		t.uncharged = p.engine.CPUTime()
	}
	return t
}

// take runs a turn once both engines are idle, so that neither's background work lands in it.
func (t *turns) take(do func() error) error {
	if t.partner == nil {
		return do()
	}
	if !t.partner.wait(t.metric) {
		return errPartnerFailed
	}
	t.partner.engine.AwaitIdle(t.patience)
	began := time.Now()
	err := do()
	t.patience = max(leastIdleWait, idleWaitFactor*time.Since(began))
	t.engine.AwaitIdle(t.patience)
	return err
}

// aside runs a check, whose CPU time is not the metric's.
func (t *turns) aside(check func() error) error {
	if t.partner == nil {
		return check()
	}
	before := t.engine.CPUTime()
	err := check()
	t.engine.AwaitIdle(t.patience)
	t.uncharged += t.engine.CPUTime() - before
	return err
}

// end waits for the other side's last turn, which this side's next step would disturb.
func (t *turns) end(scenario *Scenario) error {
	if t.partner == nil {
		return nil
	}
	if !t.partner.wait(untimed) {
		return errPartnerFailed
	}
	scenario.charge(t.metric, stats.Milliseconds(t.engine.CPUTime()-t.uncharged))
	return nil
}
