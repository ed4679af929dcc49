package audit

import (
	"fmt"
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/engine"
	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/workload/model"
)

const mainBranch = "main"

// A world is the model of a whole project, with what else decides which steps may
// come next. It needs no engine, so it cannot know LSNs. It numbers the moments at
// which a branch was at rest, and the player notes each one's LSN.
type world struct {
	// lenient allows the steps about which the protocol promises nothing.
	lenient     bool
	dataset     model.State
	collections []string
	branches    []*branch // the living, oldest first
	names       map[string]bool
	moments     int64
	versions    []change // every document that was ever written
	ids         map[engine.Key]bson.RawValue
	ballast     map[string]bool // every text that generate made as ballast
	generated   int
	flooded     int
}

type branch struct {
	*model.Branch
	name    string
	parent  *branch
	forks   int
	moments []int64 // its own, from its fork on
	edits   int     // counts the times that it has changed
	// unsaved says that it has changed since its fork, or its last snapshot.
	unsaved bool
	plan    *plan
	indexes []index

	// The rest is for sandboxes.
	sandbox            bool
	copied             []string // the collections that had documents at its checkout
	started, capturing bool
	pending            []change // the writes since its last barrier
	// reshaped says that a pending change is a drop or a rename, for which any records will do.
	reshaped bool
	// stoppedAt is how many writes were pending when capture was stopped, and -1
	// once the engine has had a reason to start it again.
	stoppedAt              int
	hurried, inTransaction bool
}

// A change is a document as one write left it.
type change struct {
	key   engine.Key
	after bson.Raw // nil if it was deleted
	by    step
}

// A plan is a previewed merge. It notes the edits that each side had had.
type plan struct{ own, parent int }

type index struct{ collection, field string }

// An effect is what one step did to one branch of the world.
type effect struct {
	*branch
	writes  []model.Write // to be made natively
	due     []change      // what a barrier must have logged
	loose   bool          // the due changes need not have one record each
	before  model.State   // the branch before the due changes
	diff    engine.Diff
	written []engine.Key // by the engine itself, in a merge or an undo
	stale   bool         // the merge must be refused
	back    int64        // the moment that an undo or a reset goes back to
}

func newWorld(lenient bool) *world {
	return &world{
		lenient: lenient, dataset: model.State{},
		names: map[string]bool{}, ids: map[engine.Key]bson.RawValue{}, ballast: map[string]bool{},
	}
}

func (w *world) imported() bool { return len(w.branches) > 0 }

// find returns nil if there is no such branch.
func (w *world) find(name string) *branch {
	if i := slices.IndexFunc(w.branches, func(b *branch) bool { return b.name == name }); i >= 0 {
		return w.branches[i]
	}
	return nil
}

func (b *branch) now() int64 { return b.moments[len(b.moments)-1] }

// atRest reports whether the engine must have logged all of the branch's writes.
func (b *branch) atRest() bool { return len(b.pending) == 0 }

// heldBy lists the collections in which a branch has documents.
func (w *world) heldBy(b *branch) (held []string) {
	for _, collection := range w.collections {
		for range b.Head.Documents(collection) {
			held = append(held, collection)
			break
		}
	}
	return held
}

// apply takes a step that allow has passed. It has an effect for each branch that it names.
func (w *world) apply(s step) (effects []effect) {
	switch s.verb {
	case "seed":
		for _, document := range w.generate(s, "d", 0) {
			w.write(w.dataset, model.Write{Verb: model.Insert, Collection: s.collection, Document: document}, s)
		}
	case "import":
		effects = append(effects, effect{branch: w.add(&branch{Branch: model.Import(maps.Clone(w.dataset)), name: mainBranch, unsaved: true})})
	case "restart", "kill":
		for _, b := range w.branches {
			b.capturing, b.plan = false, nil
		}
	case "gc":
		for _, b := range w.branches {
			b.Collect()
			b.moments = nil
			w.mark(b)
		}
	}
	for _, name := range s.branches {
		effects = append(effects, w.applyTo(w.find(name), name, s))
	}
	if !isNative(s) && !slices.Contains([]string{"stop", "read", "history", "get"}, s.verb) {
		// An engine may start a stopped capture to bring a branch up to date, as Argon does.
		for _, b := range w.branches {
			b.stoppedAt = -1
		}
	}
	return effects
}

func (w *world) applyTo(b *branch, name string, s step) effect {
	e := effect{branch: b}
	switch s.verb {
	case "fork", "checkout":
		e.branch = w.fork(w.find(s.word), name, s.verb == "checkout")
	case "discard":
		b.parent.forks--
		w.branches = slices.DeleteFunc(w.branches, func(other *branch) bool { return other == b })
	case "start":
		b.started, b.capturing = true, true
	case "stop":
		b.capturing, b.stoppedAt = false, len(b.pending)
	case "barrier":
		e.due, e.loose, e.before = b.pending, b.reshaped, b.History[b.now()]
		if b.pending, b.reshaped = nil, false; len(e.due) > 0 {
			w.edited(b)
		}
	case "snapshot":
		b.unsaved = false
	case "diff":
		e.diff = b.Diff()
	case "preview":
		e.diff, b.plan = b.Diff(), &plan{b.edits, b.parent.edits}
	case "merge":
		w.merge(&e, protocol.Strategy(s.word))
	case "undo":
		e.back = b.moments[len(b.moments)-1-s.count]
		e.written = model.Differences(b.Head, b.History[e.back])
		b.Undo(e.back)
		w.edited(b)
	case "reset":
		b.moments = b.moments[:len(b.moments)-s.count]
		e.back, b.unsaved = b.now(), false
		b.Reset(e.back)
		w.forgetPlans(b)
	default:
		e.writes = w.native(b, s)
	}
	return e
}

func (w *world) add(b *branch) *branch {
	w.branches, w.names[b.name] = append(w.branches, b), true
	w.mark(b)
	return b
}

func (w *world) fork(parent *branch, name string, sandbox bool) *branch {
	parent.forks++
	b := &branch{Branch: parent.Fork(), name: name, parent: parent, sandbox: sandbox, stoppedAt: -1, indexes: slices.Clone(parent.indexes)}
	b.copied = w.heldBy(b)
	return w.add(b)
}

func (w *world) mark(b *branch) {
	w.moments++
	b.moments = append(b.moments, w.moments)
	b.Mark(w.moments)
}

func (w *world) edited(b *branch) {
	b.edits++
	b.unsaved = true
	w.mark(b)
}

func (w *world) merge(e *effect, winner protocol.Strategy) {
	if e.stale, e.plan = e.plan.parent != e.parent.edits, nil; e.stale {
		return
	}
	if e.written = e.Merge(winner); len(e.written) > 0 {
		w.edited(e.parent)
	} else {
		w.forgetPlans(e.parent)
	}
}

// forgetPlans is for a step after which engines may differ on whether a branch's head has moved.
func (w *world) forgetPlans(moved *branch) {
	for _, b := range w.branches {
		if b == moved || b.parent == moved {
			b.plan = nil
		}
	}
}

func (w *world) generate(s step, prefix string, first int) []bson.Raw {
	documents := generate(s.collection, prefix, first, s.count)
	w.ballast[documents[0].Lookup(ballastField).StringValue()] = true
	return documents
}

// isWrite reports whether a step is one native write of one document.
func isWrite(s step) bool { return s.document != nil }

// isNative reports whether a step goes to a sandbox's database, and not to the engine.
func isNative(s step) bool {
	return isWrite(s) || s.verb == "fill" || s.verb == "flood" || verbs[s.verb].beyond
}

func writeOf(s step) model.Write {
	return model.Write{Verb: model.Verb(s.verb), Collection: s.collection, Document: s.document}
}

// native applies a step that goes to the sandbox's database, and returns the writes that it comes to.
func (w *world) native(b *branch, s step) (writes []model.Write) {
	add := func(verb model.Verb, collection string, document bson.Raw) {
		writes = append(writes, model.Write{Verb: verb, Collection: collection, Document: document})
	}
	switch s.verb {
	case "fill":
		for _, document := range w.generate(s, "f", w.generated) {
			add(model.Insert, s.collection, document)
		}
		w.generated += s.count
	case "flood":
		for range s.count {
			add(model.Insert, s.collection, padded(fmt.Sprint("p", w.flooded)))
			w.flooded++
		}
	case "large":
		add(model.Insert, s.collection, marshal(bson.D{{Key: "_id", Value: "large"}, {Key: "text", Value: noise("large", s.count*800_000)}}))
	case "drop", "rename":
		b.reshaped = true
		for document := range b.Head.Documents(s.collection) {
			if add(model.Delete, s.collection, document); s.verb == "rename" {
				add(model.Insert, s.word, document)
			}
		}
	case "index":
		b.indexes = append(b.indexes, index{s.collection, s.word})
	case "hurry":
		b.hurried = true
	case "begin", "commit":
		b.inTransaction = s.verb == "begin"
	default:
		if isWrite(s) {
			writes = append(writes, writeOf(s))
		}
	}
	for _, write := range writes {
		b.pending = append(b.pending, w.write(b.Head, write, s))
	}
	return writes
}

func (w *world) write(state model.State, write model.Write, by step) change {
	if !slices.Contains(w.collections, write.Collection) {
		w.collections = append(w.collections, write.Collection)
	}
	key := write.Key()
	state.Apply(write)
	made := change{key, state[key], by}
	w.versions, w.ids[key] = append(w.versions, made), write.Document.Lookup("_id")
	return made
}
