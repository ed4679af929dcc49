package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/engine"
	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/search"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/pipeline"
)

// patience outlasts the 90 s for which a kill can leave a transaction open in mongod.
const patience = 2 * time.Minute

// A mode is a way to run a program.
type mode int

const (
	// thorough reads back each record, and looks at the bystanders after each call.
	thorough mode = iota
	// brisk leaves most of that to the next merge, undo, reset or read. It is for the
	// enumerated programs, whose captures and forks are like those that the core has checked.
	brisk
	// lenient is thorough, and allows the steps about which the protocol promises nothing.
	lenient
)

// bookkeeping guards the run's ledger and its list of logs, since several programs may run at once.
var bookkeeping sync.Mutex

// A player runs one program against a new process of an engine, on new databases.
type player struct {
	*world
	mode    mode
	run     *suite.Run
	options engine.Options
	engine  *engine.Process
	log     engine.Log
	// The program's own databases, beside its sandboxes.
	source, metadata pipeline.Fixture

	stored   map[string]*stored // by the branch's name
	lsn      map[int64]int64    // by moment
	saved    map[string]bool    // the ballast that some snapshot has held
	noting   sync.Mutex         // guards saved
	sessions map[string]*mongo.Session
	// queued has the single writes in a row to one collection, which are sent together. queuedBy is the last of them.
	queued   effect
	queuedBy step
}

// stored is what the engine has shown of a branch.
type stored struct {
	id      string
	records []engine.Entry // those that have been accounted for, in order
	// Its last snapshot covers those up to that LSN, and holds those collections.
	covered     int64
	snapshotted map[string]bool
}

// An outcome is how far a program got.
type outcome struct {
	taken   program // the last of them is the one that missed, if any did
	lacking []protocol.Ability
	// miss is a wrong answer, or else the engine's refusal, crash or hang.
	miss error
	took time.Duration
}

// checked matches the start of what a check is about, such as "the log", before any name.
var checked = regexp.MustCompile(`^(the )?\w+`)

// missed returns nil if the engine agreed with the model.
func (o outcome) missed() *search.Miss[step] {
	if o.miss == nil {
		return nil
	}
	miss := search.Miss[step]{Steps: o.taken, Err: o.miss, Symptom: o.taken[len(o.taken)-1].verb}
	if wrong, is := errors.AsType[*suite.WrongAnswer](o.miss); is {
		miss.Wrong, miss.Symptom = true, miss.Symptom+": "+checked.FindString(wrong.What)
	}
	return &miss
}

// play runs a program, less the steps that need an ability which the engine lacks.
// Its error is for trouble that is not the engine's.
func play(ctx context.Context, run *suite.Run, side bundle.Side, steps program, mode mode) (outcome, error) {
	leave, err := run.Admit(ctx)
	if err != nil {
		return outcome{}, err
	}
	defer leave()
	began := time.Now()
	p, err := newPlayer(run, side, mode)
	if err != nil {
		return outcome{}, err
	}
	if p.engine, err = engine.Start(ctx, p.options); err != nil {
		return outcome{}, err
	}
	o := p.play(ctx, steps)
	o.took = time.Since(began)
	p.kill(ctx)
	for _, session := range p.sessions {
		session.EndSession(ctx)
	}
	if suite.IsWrong(o.miss) {
		_ = p.drop(ctx, p.source, p.metadata) // nothing may hide a wrong answer, and the run sweeps what is left
		return o, nil
	}
	if _, ours := errors.AsType[mongoError](o.miss); ours || ctx.Err() != nil {
		return o, cmp.Or(o.miss, context.Cause(ctx))
	}
	return o, p.drop(ctx, p.source, p.metadata)
}

func newPlayer(run *suite.Run, side bundle.Side, mode mode) (*player, error) {
	bookkeeping.Lock()
	defer bookkeeping.Unlock()
	metadata, err := run.NewMetadata()
	if err != nil {
		return nil, err
	}
	p := &player{
		world: newWorld(mode == lenient, nil), mode: mode, run: run, log: engine.OpenLog(run.Mongo.Client, metadata.Name), metadata: metadata,
		options: engine.Options{
			Binary: run.Adapter(side), URI: run.Mongo.PlainURI(), Metadata: metadata.Name, Patience: patience,
		},
		source: pipeline.Fixture{Kind: suite.SourceKind, Name: strings.Replace(metadata.Name, "_meta_", "_src_", 1), Place: metadata.Place},
		stored: map[string]*stored{}, lsn: map[int64]int64{}, saved: map[string]bool{}, sessions: map[string]*mongo.Session{},
	}
	if p.options.Log, err = run.Log("audit-" + string(side)); err != nil {
		return nil, err
	}
	return p, run.Enter(p.source)
}

func (p *player) drop(ctx context.Context, databases ...pipeline.Fixture) error {
	for _, database := range databases {
		if err := p.run.Mongo.Drop(ctx, database.Name); err != nil {
			return err
		}
		bookkeeping.Lock()
		err := p.run.Strike(database)
		bookkeeping.Unlock()
		if err != nil {
			return err
		}
	}
	return nil
}

// A mongoError is the failure of one of the audit's own calls to MongoDB.
type mongoError struct{ error }

func (e mongoError) Unwrap() error { return e.error }

func ours(err error) error {
	if err == nil {
		return nil
	}
	return mongoError{err}
}

// play ends every program with a read. Its steps never overlap, since a check
// that waits for a core gives an engine's late work time to end.
func (p *player) play(ctx context.Context, steps program) (o outcome) {
	o.lacking = slices.DeleteFunc(operations(), p.engine.Can)
	p.without = o.lacking
	if steps[len(steps)-1].verb != "read" {
		steps = slices.Concat(steps, program{{verb: "read"}})
	}
	for _, s := range steps {
		if p.allow(s) != nil {
			continue // it is left out, or rests on a step that was left out or refused
		}
		o.taken = append(o.taken, s)
		o.miss = p.take(ctx, s)
		if isRefusal(o.miss) && p.lenient {
			// A refusal is a fair answer there, but only if it has harmed no other branch.
			if harm := p.readAllBut(ctx, s.branches); suite.IsWrong(harm) {
				o.miss = harm
			}
		}
		if o.miss != nil {
			break
		}
	}
	return o
}

// take takes one step in the model and in the engine, and compares the two.
func (p *player) take(ctx context.Context, s step) error {
	follows := isWrite(s) && s.collection == p.queuedBy.collection && slices.Equal(s.branches, p.queuedBy.branches)
	if len(p.queued.writes) > 0 && !follows {
		if err := p.write(ctx, p.queuedBy, p.queued); err != nil {
			return ours(err)
		}
		p.queued.writes = nil
	}
	if s.verb == "merge" || s.verb == "undo" || s.verb == "reset" {
		return p.edit(ctx, s)
	}
	if s.verb == "start" {
		// This is the last chance to see that capture had stopped, since the model forgets that with this step.
		if err := p.checkLog(ctx); err != nil {
			return err
		}
	}
	effects := p.apply(s)
	if isWrite(s) {
		p.queuedBy, p.queued = s, effect{branch: effects[0].branch, writes: append(p.queued.writes, effects[0].writes...)}
		return nil
	}
	for _, e := range effects {
		if p.stored[e.name] == nil {
			p.stored[e.name] = new(stored)
		}
	}
	var err error
	switch s.verb {
	case "seed":
		return p.seed(ctx, s.collection)
	case "restart", "kill":
		err = p.restart(ctx, s.verb == "kill")
	case "gc":
		err = p.collect(ctx)
	}
	if err != nil {
		return err
	}
	errs := atOnce(effects, func(_ int, e effect) error { return p.call(ctx, s, e) })
	if i := slices.IndexFunc(errs, suite.IsWrong); i >= 0 {
		return errs[i]
	}
	if err := cmp.Or(cmp.Or(errs...), ctx.Err()); err != nil {
		return err
	}
	return p.review(ctx, s, effects)
}

// atOnce makes a call for each item, all at the same time.
func atOnce[Item any](items []Item, call func(int, Item) error) []error {
	errs := make([]error, len(items))
	var calls sync.WaitGroup
	for i, item := range items {
		calls.Go(func() { errs[i] = call(i, item) })
	}
	calls.Wait()
	return errs
}

// call makes a step's call for one branch, and at once checks its promise in MongoDB.
func (p *player) call(ctx context.Context, s step, e effect) error {
	switch s.verb {
	case "import":
		return p.importSource(ctx, e)
	case "fork", "checkout":
		return p.create(ctx, e)
	case "discard":
		return p.discard(ctx, e, len(s.branches) == 1)
	case "start":
		return p.engine.StartCapture(ctx, p.id(e.branch))
	case "stop":
		return p.engine.StopCapture(ctx, p.id(e.branch))
	case "barrier":
		return p.barrier(ctx, e)
	case "snapshot":
		return p.snapshot(ctx, e, len(s.branches) == 1)
	case "history":
		return p.readHistory(ctx, e.branch)
	case "get":
		return p.readDocuments(ctx, e.branch, p.someKeys())
	case "diff", "preview":
		return p.compare(ctx, e, s.verb == "preview")
	case "layout":
		return p.checkLayout(ctx, e.branch)
	}
	return ours(p.write(ctx, s, e))
}

// review asks the engine about what a step has done, and looks at the bystanders.
func (p *player) review(ctx context.Context, s step, effects []effect) (err error) {
	switch s.verb {
	case "import", "barrier":
		for _, e := range effects {
			if err := p.reviewRecords(ctx, e, s.verb == "import"); err != nil {
				return err
			}
		}
	case "fork", "checkout":
		err = p.reviewNew(ctx, effects)
	case "read":
		return p.checkAll(ctx)
	case "gc":
		if p.mode != brisk {
			return p.checkAll(ctx)
		}
	case "snapshot", "discard", "restart", "kill", "diff", "preview":
	default:
		// Start and stop are put to the test by the next write, which must follow at once.
		return nil
	}
	if err != nil || p.mode == brisk {
		return err
	}
	return p.checkStored(ctx)
}

// checkAll compares every branch with the model, in MongoDB and then through the engine.
func (p *player) checkAll(ctx context.Context) error {
	if err := p.checkStored(ctx); err != nil {
		return err
	}
	return p.readAllBut(ctx, nil)
}

func (p *player) id(b *branch) string { return p.stored[b.name].id }

// kill also ends the transaction that the engine may have had open. Nothing is timed here,
// and the next process, or the dropping of its database, would wait up to 90 s for it to expire.
func (p *player) kill(ctx context.Context) {
	p.engine.Kill()
	_ = p.run.Mongo.AbortTransactions(ctx, p.options.Metadata) // if it cannot, they only wait
}

func (p *player) restart(ctx context.Context, kill bool) error {
	if kill {
		p.kill(ctx)
	} else if !p.engine.Stop(syscall.SIGINT, patience) || p.engine.Wait() != nil {
		return fmt.Errorf("the engine did not close cleanly on SIGINT (%s)", p.engine.State())
	}
	restarted, err := engine.Start(ctx, p.options)
	if err == nil {
		p.engine = restarted
	}
	return err
}
