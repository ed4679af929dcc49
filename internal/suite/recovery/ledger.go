package recovery

import (
	"context"
	"sync"
	"time"
)

// A ledger follows each write from its start to its record. It is safe for concurrent use.
type ledger struct {
	began time.Time

	mu     sync.Mutex
	writes []Write
	// oldest is the first write whose record is still awaited, or len(writes).
	oldest  int
	seen    int
	changed chan struct{} // closed, and replaced, by each change
}

func newLedger() *ledger { return &ledger{began: time.Now(), changed: make(chan struct{})} }

// now is in milliseconds, to the microsecond.
func (l *ledger) now() float64 { return float64(time.Since(l.began).Microseconds()) / 1e3 }

func (l *ledger) change(do func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	do()
	for l.oldest < len(l.writes) && !l.writes[l.oldest].awaited() {
		l.oldest++
	}
	close(l.changed)
	l.changed = make(chan struct{})
}

func (w Write) awaited() bool { return w.SeenMS == 0 && (w.LostAck == "" || w.LostAck == Applied) }

// send enters a write that is about to start, and returns its number.
func (l *ledger) send(dueMS float64) (i int) {
	l.change(func() { i, l.writes = len(l.writes), append(l.writes, Write{DueMS: dueMS, SentMS: l.now()}) })
	return i
}

func (l *ledger) acknowledge(i int) { l.change(func() { l.writes[i].AckedMS = l.now() }) }

// settle notes the fate of a write that was not acknowledged.
func (l *ledger) settle(i int, fate Fate) {
	l.change(func() { l.writes[i].LostAck, l.oldest = fate, min(l.oldest, i) })
}

// see notes that these writes have a record. It passes over numbers that no
// write has, which the next audit reports.
func (l *ledger) see(numbers []int) {
	l.change(func() {
		now := l.now()
		for _, i := range numbers {
			if i >= 0 && i < len(l.writes) && l.writes[i].SeenMS == 0 {
				l.writes[i].SeenMS = now
				l.seen++
			}
		}
	})
}

// A tally is the ledger's state at one moment.
type tally struct {
	sent, seen, oldest int
	// owedSinceMS is 0 unless the oldest awaited write is known to have been applied.
	owedSinceMS float64
	changed     <-chan struct{}
}

func (l *ledger) tally() tally {
	l.mu.Lock()
	defer l.mu.Unlock()
	t := tally{sent: len(l.writes), seen: l.seen, oldest: l.oldest, changed: l.changed}
	if l.oldest < len(l.writes) && l.writes[l.oldest].owed() > 0 {
		t.owedSinceMS = max(l.writes[l.oldest].SentMS, l.writes[l.oldest].AckedMS)
	}
	return t
}

// await returns the first tally that satisfies wanted.
func (l *ledger) await(ctx context.Context, wanted func(tally) bool) (tally, error) {
	for ctx.Err() == nil {
		t := l.tally()
		if wanted(t) {
			return t, nil
		}
		select {
		case <-t.changed:
		case <-ctx.Done():
		}
	}
	return tally{}, context.Cause(ctx)
}

// awaitMore waits until more writes than these have been sent.
func (l *ledger) awaitMore(ctx context.Context, sent int) error {
	_, err := l.await(ctx, func(t tally) bool { return t.sent > sent })
	return err
}

// catchUp waits until every write sent so far has been seen.
func (l *ledger) catchUp(ctx context.Context) error {
	sent := l.tally().sent
	_, err := l.await(ctx, func(t tally) bool { return t.oldest >= sent })
	return err
}

func (l *ledger) copyOfWrites() []Write {
	l.mu.Lock()
	defer l.mu.Unlock()
	return append([]Write{}, l.writes...)
}

// sleepUntil returns at once if the moment has passed.
func (l *ledger) sleepUntil(ctx context.Context, ms float64) error {
	return sleep(ctx, time.Until(l.began.Add(time.Duration(ms*float64(time.Millisecond)))))
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}
