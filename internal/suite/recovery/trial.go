package recovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/recovery/subject"
	"github.com/argonbench/argonbench/internal/sys/proc"
)

// A trial is one part being measured.
type trial struct {
	Part
	config Config
	run    *suite.Run
	meter  noiseMeter
	// fail ends the trial from any goroutine.
	fail context.CancelCauseFunc

	subject subject.Subject
	sandbox subject.Sandbox
	process *proc.Process
	appName string // how mongod knows the engine's connections
	output  io.Writer
	tail    *proc.Tail
	// upSinceMS is nil from the moment that we mean to end the process.
	upSinceMS atomic.Pointer[float64]
	// leftOpen are the transactions that were open after the last kill.
	leftOpen atomic.Pointer[[]mongodb.Session]
	// excusedMS is when one of those may last have held the engine up.
	excusedMS atomic.Pointer[float64]

	script  *script
	writer  *mongo.Client // apart from the run's, so that no write queues behind a poll
	tracker *tracker
	// batch is how many more writes the engine may wait for before it logs one.
	batch int

	log       []entry // as last read
	barrierMS float64 // when the last barrier that returned was asked for
	misreadAt int     // the log's length where a read was wrong, or 0
}

// play runs the part's steps against the engine that has been started, and then stops it.
// However that goes, the engine has ended; unless ctx has too, Part holds all that is known.
func (t *trial) play(ctx context.Context, steps func(*trial, context.Context) error) error {
	failure := t.perform(ctx, steps)
	if suite.IsWrong(failure) {
		_ = t.run.KeepIfWrong(failure) // now, lest we be killed below; the stage records it again
	}
	diagnosis := t.diagnose(ctx, failure)
	t.kill()
	t.abortTransactions(ctx)
	if ctx.Err() != nil && !suite.IsWrong(failure) {
		return context.Cause(ctx)
	}
	// The last word is the log's, once nothing can write to it: a stop can double records too.
	verdict := t.lastAccount(ctx)
	t.Summaries, t.Noise = t.summarize(), t.meter.total()
	if failure != nil && verdict != nil && failure.Error() == verdict.Error() {
		verdict = nil
	}
	if err := errors.Join(failure, verdict); len(diagnosis) == 0 {
		return err
	}
	return fmt.Errorf("%w\n%s", errors.Join(failure, verdict), strings.Join(diagnosis, "\n"))
}

// perform runs the steps while the log is watched, and returns the first failure.
func (t *trial) perform(ctx context.Context, steps func(*trial, context.Context) error) error {
	t.meter.mongod = t.run.Mongo.PIDs(ctx)
	err := t.makeCollection(ctx)
	t.tracker = newTracker()
	playing, fail := context.WithCancelCause(ctx)
	t.fail = fail
	t.supervise(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { fail(t.watch(playing)) })
	defer watcher.Wait()
	defer fail(nil)
	if err == nil {
		err = steps(t, playing)
	}
	if err == nil {
		err = t.checkPast(playing)
	}
	if err == nil {
		err = t.stop(playing)
	}
	if suite.IsWrong(err) {
		return err
	}
	return cmp.Or(context.Cause(playing), err) // what the steps met after a failure is only its symptom
}

// lastAccount reads the log until two readings agree on a fault. mongod may still be
// storing a killed engine's last batch, and half of that could look like a loss.
func (t *trial) lastAccount(ctx context.Context) error {
	for previous := -1; ; previous = len(t.log) {
		a, err := t.readLog(ctx)
		if err != nil || a.err() == nil || len(t.log) == previous {
			return cmp.Or(err, a.err())
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// supervise fails the trial if the new process ends unasked.
func (t *trial) supervise(ctx context.Context) {
	t.meter.follow(context.WithoutCancel(ctx), t.process)
	process, up := t.process, new(t.tracker.now())
	t.upSinceMS.Store(up)
	go func() {
		if <-process.Done(); t.upSinceMS.Load() == up {
			t.fail(t.tail.Explain(fmt.Errorf("the engine ended by itself (%s)", process.State())))
		}
	}()
}

func (t *trial) kill() {
	t.upSinceMS.Store(nil)
	t.process.Kill()
}

// outage kills the engine, runs meanwhile, restarts the engine, and runs recovered.
func (t *trial) outage(ctx context.Context, cause Cause, plannedMS float64, meanwhile, recovered func(context.Context) error) (err error) {
	o := Outage{Cause: cause, PlannedMS: plannedMS, BeganMS: t.tracker.now()}
	defer func() { t.Outages = append(t.Outages, o) }()
	t.kill()
	t.note(o.BeganMS, string(cause))
	if err := meanwhile(ctx); err != nil {
		return err
	}
	if o.Transactions, err = t.noteTransactions(ctx); err != nil {
		return err
	}
	o.RestartMS = t.tracker.now()
	if err := t.outlastTransactions(ctx, func() error { return t.restart(ctx) }); err != nil {
		return fmt.Errorf("restart: %w", err)
	}
	o.BackMS = t.tracker.now()
	t.supervise(ctx)
	if err := recovered(ctx); err != nil {
		return err
	}
	o.RecoveredMS = t.tracker.now()
	return nil
}

func (t *trial) restart(ctx context.Context) error {
	process, _, err := t.subject.Start(ctx)
	if err == nil {
		t.process = process
	}
	return err
}

func (t *trial) stop(ctx context.Context) error {
	defer context.AfterFunc(ctx, t.process.Kill)() // so that an interruption need not wait out the patience
	t.upSinceMS.Store(nil)
	asked := t.tracker.now()
	t.note(asked, "asked to stop")
	if !t.process.Stop(os.Interrupt, t.config.Patience) {
		return fmt.Errorf("the engine ignored the request to stop: it still ran %s after SIGINT (-patience), and was killed", t.config.Patience)
	}
	t.Stop = &Stop{asked, t.tracker.now(), t.process.State().ExitCode()}
	if t.Stop.ExitCode != 0 {
		return t.tail.Explain(fmt.Errorf("asked to stop, the engine ended with %s, not with status 0", t.process.State()))
	}
	return nil
}

// note marks in the engine's output what was done to it.
func (t *trial) note(ms float64, event string) {
	fmt.Fprintf(t.output, "--- argonbench: %s, %.3f s: %s\n", t.Name, ms/1e3, event)
}
