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
	lenient bool
	// without lists the operations whose steps are left out.
	without     []protocol.Ability
	dataset     model.State
	collections []string
	branches    []*branch // the living, oldest first
	names       map[string]bool
	moments     int64
	collected   int64    // the moments up to this one are from before a gc
	weight      int      // roughly the bytes that the model has taken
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
	moments []int64     // its own, from its fork on
	base    model.State // what it held at its fork
	// unsaved says that it has changed since its fork, its last reset or its last snapshot.
	unsaved bool
	plan    *plan
	indexes []index

	// The rest is for sandboxes.
	sandbox            bool
	copied             map[string]bool // the collections that had documents at its checkout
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
	fate    fate         // of a snapshot
}

func newWorld(lenient bool, without []protocol.Ability) *world {
	return &world{
		lenient: lenient, without: without, dataset: model.State{},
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

// held returns the collections in which a branch has documents.
func (b *branch) held() map[string]bool {
	held := map[string]bool{}
	for key := range b.Head {
		held[key.Collection] = true
	}
	return held
}

// apply takes a step that allow has passed, as an engine would that refuses only what it
// must. The step has an effect for each branch that it names.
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
		w.collected = w.moments
		for _, b := range w.branches {
			b.moments = b.moments[:len(b.moments)-1] // a new one takes its place, since the head stays readable
			w.mark(b)
		}
	}
	for _, name := range s.branches {
		effects = append(effects, w.applyTo(w.find(name), name, s))
	}
	if !isNative(s) && !slices.Contains([]string{"stop", "barrier", "read", "history", "get"}, s.verb) {
		w.mayCapture()
	}
	return effects
}

// mayCapture notes that an engine may start a stopped capture to bring a branch up to date, as Argon does.
func (w *world) mayCapture() {
	for _, b := range w.branches {
		b.stoppedAt = -1
	}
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
		b.pending, b.reshaped = nil, false
		if len(e.due) > 0 {
			w.edited(b)
		}
	case "snapshot":
		e.fate, b.unsaved = w.fate(b, s), false
	case "diff":
		e.diff = b.Diff()
	case "preview":
		e.diff, b.plan = b.Diff(), newPlan(b)
	case "merge", "undo", "reset":
		e = w.edit(b, s)
	default:
		e.writes = w.native(b, s)
	}
	if !isNative(s) {
		w.weigh(e.branch)
	}
	return e
}

// weigh charges for the copies of a branch's maps that one step may make.
func (w *world) weigh(b *branch) {
	const entryBytes = 150
	w.weight += entryBytes * (len(b.Head) + len(b.History))
}

func (w *world) add(b *branch) *branch {
	w.branches, w.names[b.name] = append(w.branches, b), true
	w.mark(b)
	return b
}

func (w *world) fork(parent *branch, name string, sandbox bool) *branch {
	parent.forks++
	b := &branch{Branch: parent.Fork(), name: name, parent: parent, sandbox: sandbox, stoppedAt: -1, indexes: slices.Clone(parent.indexes)}
	b.base, b.copied = parent.History[parent.now()], b.held()
	return w.add(b)
}

func (w *world) mark(b *branch) {
	w.moments++
	b.moments = append(b.moments, w.moments)
	b.Mark(w.moments)
	w.weigh(b)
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
	return isWrite(s) || slices.Contains([]string{"fill", "flood", "touch", "clear"}, s.verb) || verbs[s.verb].beyond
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
	case "touch", "clear", "drop", "rename":
		b.reshaped = b.reshaped || verbs[s.verb].beyond
		for _, key := range slices.SortedFunc(maps.Keys(b.Head), engine.Key.Compare) {
			switch {
			case key.Collection != s.collection:
			case s.verb == "touch":
				add(model.Increment, s.collection, marshal(bson.D{{Key: "_id", Value: w.ids[key]}, {Key: "touched", Value: int32(1)}}))
			case s.verb == "rename":
				add(model.Delete, s.collection, b.Head[key])
				add(model.Insert, s.word, b.Head[key])
			default:
				add(model.Delete, s.collection, b.Head[key])
			}
		}
		w.weigh(b)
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
	w.weight += len(made.after) * (1 + by.edits())
	w.versions, w.ids[key] = append(w.versions, made), write.Document.Lookup("_id")
	return made
}
