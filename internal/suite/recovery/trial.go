package recovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/recovery/subject"
	"github.com/argonbench/argonbench/internal/sys/proc"
	"github.com/argonbench/argonbench/internal/workload"
)

const (
	// collection takes the writes. Each inserts a document of its own, so that
	// any record in the log belongs to exactly one write.
	collection    = "writes"
	writeDeadline = time.Minute
)

// A trial is one part being measured.
type trial struct {
	Part
	config  Config
	run     *suite.Run
	subject subject.Subject
	log     io.Writer
	tail    *proc.Tail

	sandbox subject.Sandbox
	writer  *mongo.Client // apart from the run's, so that no write queues behind a poll
	ledger  *ledger
	meter   noiseMeter
	// fail ends the trial from any goroutine.
	fail context.CancelCauseFunc

	process *proc.Process
	// upSinceMS is nil from the moment that we mean to end the process.
	upSinceMS atomic.Pointer[float64]
}

// play runs a script against the engine that has been started, and then stops it.
// However that goes, the engine has ended; unless ctx has too, Part holds all that is known.
func (t *trial) play(ctx context.Context, script func(*trial, context.Context) error) error {
	t.meter.mongod = t.run.Mongo.PIDs(ctx)
	t.ledger = newLedger()
	playing, fail := context.WithCancelCause(ctx)
	t.fail = fail
	t.supervise(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { fail(t.watch(playing)) })
	err := script(t, playing)
	if err == nil {
		err = t.stop(playing)
	}
	err = cmp.Or(context.Cause(playing), err) // what the script met after a failure is only its symptom
	fail(nil)
	watcher.Wait()
	if t.kill(); ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// The last word is the log's, once nothing can write to it: a stop can double records too.
	_, audit := t.audit(ctx)
	t.Summaries, t.Noise = t.summarize(), t.meter.total()
	if errors.Is(err, errAccount) && audit != nil {
		return audit
	}
	return errors.Join(err, audit)
}

// supervise fails the trial if the new process ends unasked.
func (t *trial) supervise(ctx context.Context) {
	t.meter.follow(context.WithoutCancel(ctx), t.process)
	process, up := t.process, new(t.ledger.now())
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
func (t *trial) outage(ctx context.Context, cause Cause, plannedMS float64, meanwhile, recovered func(context.Context) error) error {
	o := Outage{Cause: cause, PlannedMS: plannedMS, BeganMS: t.ledger.now()}
	defer func() { t.Outages = append(t.Outages, o) }()
	t.kill()
	t.note(o.BeganMS, string(cause))
	if err := meanwhile(ctx); err != nil {
		return err
	}
	o.RestartMS = t.ledger.now()
	process, _, err := t.subject.Start(ctx)
	if err != nil {
		return fmt.Errorf("restart: %w", err)
	}
	t.process, o.BackMS = process, t.ledger.now()
	t.supervise(ctx)
	if err := recovered(ctx); err != nil {
		return err
	}
	o.RecoveredMS = t.ledger.now()
	return nil
}

func (t *trial) stop(ctx context.Context) error {
	defer context.AfterFunc(ctx, t.process.Kill)() // so that an interruption need not wait out the patience
	t.upSinceMS.Store(nil)
	asked := t.ledger.now()
	t.note(asked, "asked to stop")
	if !t.process.Stop(os.Interrupt, t.config.Patience) {
		return fmt.Errorf("the engine ignored the request to stop: it still ran %s after SIGINT (-patience), and was killed", t.config.Patience)
	}
	t.Stop = &Stop{asked, t.ledger.now(), t.process.State().ExitCode()}
	if t.Stop.ExitCode != 0 {
		return t.tail.Explain(fmt.Errorf("asked to stop, the engine ended with %s, not with status 0", t.process.State()))
	}
	return nil
}

// note marks in the engine's log what was done to it.
func (t *trial) note(ms float64, event string) {
	fmt.Fprintf(t.log, "--- argonbench: %s, %.3f s: %s\n", t.Name, ms/1e3, event)
}

func (t *trial) documents() *mongo.Collection {
	return t.writer.Database(protocol.SandboxDatabase(t.sandbox.Branch)).Collection(collection)
}

// insert makes write i, with majority concern. To lose its acknowledgement is no failure.
func (t *trial) insert(ctx context.Context, i int) error {
	ctx, cancel := context.WithTimeout(ctx, writeDeadline)
	defer cancel()
	_, err := t.documents().InsertOne(ctx, workload.Raw(i, int32(i)))
	if err == nil {
		t.ledger.acknowledge(i)
		return nil
	}
	if t.ledger.settle(i, Unknown); mongodb.Interrupted(err) {
		return nil
	}
	return fmt.Errorf("write %s: %w", workload.ID(i), err)
}

// send enters the next write in the ledger, and returns its number.
func (t *trial) send(dueMS float64) int {
	i := t.ledger.send(dueMS)
	t.run.Progress.Statusf("%s: %s", t.Name, page.Plural(i+1, "write"))
	return i
}
