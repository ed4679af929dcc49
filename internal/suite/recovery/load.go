package recovery

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/argonbench/argonbench/internal/stats"
)

const (
	// longestAim is about as long as a write takes to reach the log of a quick engine.
	longestAim      = 5 * time.Millisecond
	longestDowntime = 200 * time.Millisecond
)

// A blow is an outage as planned.
type blow struct {
	cause Cause
	at    time.Duration
	// aim is the wait between a write's start and KillAtWrite.
	aim, downtime time.Duration
}

// schedule is a pure function of the options. Each kill has a stretch of the load to fall in.
func (l Load) schedule() (blows []blow) {
	random := rand.New(rand.NewPCG(l.Seed, 0))
	upTo := func(d time.Duration) time.Duration { return time.Duration(random.Int64N(int64(d))) }
	stretch := seconds(l.Seconds) / time.Duration(l.Kills+1)
	for i := range l.Kills {
		at := stretch/2 + time.Duration(i)*stretch + upTo(stretch)
		cause := []Cause{KillAtRecord, KillAtWrite}[i%2]
		blows = append(blows, blow{cause, at.Truncate(time.Millisecond), upTo(longestAim), upTo(longestDowntime)})
	}
	if l.Failover {
		blows = append(blows, blow{cause: Failover, at: seconds(l.Seconds) / 2})
	}
	slices.SortStableFunc(blows, func(a, b blow) int { return cmp.Compare(a.at, b.at) })
	return blows
}

// load writes in an open loop through every outage. Nothing but the poll runs
// beside it: a barrier would hurry capture, and a check would slow it.
func (t *trial) load(ctx context.Context) error {
	var dealt atomic.Bool
	var writer sync.WaitGroup
	writer.Go(func() { t.writeSteadily(ctx, &dealt) })
	for _, b := range t.config.Load.schedule() {
		if err := t.deal(ctx, b); err != nil {
			t.fail(err)
			break
		}
	}
	dealt.Store(true)
	writer.Wait()
	if err := t.ledger.catchUp(ctx); err != nil {
		return err
	}
	return t.check(ctx)
}

// writeSteadily starts each write when it is due, whatever became of the last.
// Its last write follows the last recovery, however late that is.
func (t *trial) writeSteadily(ctx context.Context, dealt *atomic.Bool) {
	var writes sync.WaitGroup
	defer writes.Wait()
	load := t.config.Load
	for i, last := 0, false; !last && t.ledger.sleepUntil(ctx, load.dueMS(i)) == nil; i++ {
		last = i+1 >= load.writes() && dealt.Load()
		t.send(load.dueMS(i))
		writes.Go(func() {
			if err := t.insert(ctx, i); err != nil {
				t.fail(err)
			}
		})
	}
}

// deal returns once the engine has recovered, so that outages never overlap.
func (t *trial) deal(ctx context.Context, b blow) error {
	planned := stats.Milliseconds(b.at)
	if err := t.ledger.sleepUntil(ctx, planned); err != nil {
		return err
	}
	if b.cause == Failover {
		return t.failover(ctx, planned)
	}
	if err := t.aim(ctx, b); err != nil {
		return err
	}
	return t.outage(ctx, b.cause, planned, func(ctx context.Context) error { return t.stayDown(ctx, b.downtime) }, t.ledger.catchUp)
}

// stayDown leaves the engine at least one write to catch up on. With none, it
// would count as recovered once it answered, capturing or not.
func (t *trial) stayDown(ctx context.Context, downtime time.Duration) error {
	sent := t.ledger.tally().sent
	return cmp.Or(sleep(ctx, downtime), t.ledger.awaitMore(ctx, sent))
}

// aim waits until the engine is at work. It doubles a record if it dies after
// logging it and before noting so, which a kill by the clock would seldom hit.
func (t *trial) aim(ctx context.Context, b blow) error {
	before := t.ledger.tally()
	if b.cause == KillAtRecord {
		_, err := t.ledger.await(ctx, func(now tally) bool { return now.seen > before.seen })
		return err
	}
	return cmp.Or(t.ledger.awaitMore(ctx, before.sent), sleep(ctx, b.aim))
}

// failover lasts until a write to the new primary is in the log: any earlier
// one may have been captured before the old primary stepped down.
func (t *trial) failover(ctx context.Context, plannedMS float64) error {
	now := t.ledger.now()
	o := Outage{Cause: Failover, PlannedMS: plannedMS, BeganMS: now, RestartMS: now}
	defer func() { t.Outages = append(t.Outages, o) }()
	t.note(now, string(Failover))
	if err := t.run.Mongo.StepDown(ctx); err != nil {
		return err
	}
	o.BackMS = t.ledger.now()
	if err := cmp.Or(t.ledger.awaitMore(ctx, t.ledger.tally().sent), t.ledger.catchUp(ctx)); err != nil {
		return err
	}
	o.RecoveredMS = t.ledger.now()
	return nil
}
