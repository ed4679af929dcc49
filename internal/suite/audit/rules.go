package audit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/workload/model"
)

// allow says why a step cannot come next. These rules keep a program to what the
// protocol promises, so that an engine that misses in one is wrong.
func (w *world) allow(s step) error {
	switch {
	case s.verb == "seed":
		return cmp.Or(need(!w.imported(), "seed comes before import"),
			need(!slices.Contains(w.collections, s.collection), "%s has been seeded", s.collection))
	case s.verb == "import":
		return need(!w.imported() && len(w.dataset) > 0, "a program has one import, after its seed steps")
	case !w.imported():
		return errors.New("a program starts with seed and import")
	case verbs[s.verb].beyond && !w.lenient:
		return errors.New("the protocol promises nothing about it")
	}
	for _, b := range w.branches {
		err := cmp.Or(
			need(!b.inTransaction || isNative(s), "%s needs a commit first", b.name),
			// What a kill does to writes under way is for the recovery suite to judge.
			need(b.atRest() || s.verb != "gc" && (s.verb != "kill" || !b.capturing), "%s needs a barrier first", b.name))
		if err != nil {
			return err
		}
	}
	for i, name := range s.branches {
		if slices.Contains(s.branches[:i], name) {
			return fmt.Errorf("%s is named twice", name)
		}
		if err := w.allowOn(name, s); err != nil {
			return err
		}
	}
	return nil
}

func need(holds bool, otherwise string, args ...any) error {
	if holds {
		return nil
	}
	return fmt.Errorf(otherwise, args...)
}

func (w *world) allowOn(name string, s step) error {
	if s.verb == "fork" || s.verb == "checkout" {
		if w.names[name] {
			return fmt.Errorf("the name %s is taken", name)
		}
		name = s.word
	}
	b := w.find(name)
	if b == nil {
		return fmt.Errorf("there is no branch %s", name)
	}
	switch s.verb {
	case "history":
		return nil
	case "fork", "checkout", "get":
		return b.needRest()
	case "discard":
		return cmp.Or(b.needStoppedSandbox(), need(b.forks == 0 || w.lenient, "%s has forks", name))
	case "start":
		return b.needStoppedSandbox()
	case "barrier", "stop":
		return b.needCapture()
	case "snapshot":
		return cmp.Or(b.needRest(), need(b.unsaved, "%s has not changed since its fork or its last snapshot", name))
	case "diff", "preview", "merge":
		return b.allowComparison(s)
	case "undo", "reset":
		return b.allowGoingBack(s)
	}
	return w.allowNative(b, s)
}

func (b *branch) needRest() error { return need(b.atRest(), "%s needs a barrier first", b.name) }

func (b *branch) needCapture() error { return need(b.capturing, "%s is not being captured", b.name) }

func (b *branch) needStoppedSandbox() error {
	return cmp.Or(need(b.sandbox, "%s is no sandbox", b.name), need(!b.capturing, "%s is being captured", b.name))
}

func (b *branch) allowComparison(s step) error {
	if b.parent == nil {
		return fmt.Errorf("%s has no parent", b.name)
	}
	if err := cmp.Or(b.needRest(), b.parent.needRest()); err != nil || s.verb != "merge" {
		return err
	}
	if b.parent.sandbox && !b.parent.capturing {
		return b.parent.needCapture()
	}
	return need(b.plan != nil && b.plan.own == b.edits, "%s needs a preview first", b.name)
}

func (b *branch) allowGoingBack(s step) error {
	if s.count >= len(b.moments) {
		return fmt.Errorf("%s has %d changes to go back over", b.name, len(b.moments)-1)
	}
	if s.verb == "reset" {
		return need(!b.sandbox, "%s is a sandbox", b.name)
	}
	then := b.History[b.moments[len(b.moments)-1-s.count]]
	return cmp.Or(b.needCapture(), b.needRest(), need(len(model.Differences(b.Head, then)) > 0, "it would change nothing"))
}

func (w *world) allowNative(b *branch, s step) error {
	err := cmp.Or(
		need(b.started, "%s is no sandbox whose capture has been started", b.name),
		need(w.lenient || slices.Contains(b.copied, s.collection), "%s was checked out without %s", b.name, s.collection))
	switch {
	case err != nil:
		return err
	case s.verb == "begin" || s.verb == "commit":
		return need(b.inTransaction == (s.verb == "commit"), "begin and commit come in turn")
	case s.verb == "flood":
		return need(w.flooded+s.count <= maxFlood, "a program may flood with %d documents in all", maxFlood)
	case !isWrite(s):
		return nil
	}
	write := writeOf(s)
	alone := model.State{}
	if before, exists := b.Head[write.Key()]; exists {
		alone[write.Key()] = before
	}
	return cmp.Or(
		need(w.lenient || s.document.Lookup("_id").Type == bson.TypeString, "its _id is no string"),
		need(alone.Apply(write), "it would change nothing in %s", write.Key()))
}

// feasible returns the steps that can be taken, leaving out the rest.
func feasible(steps program, lenient bool) (kept program) {
	w := newWorld(lenient)
	for _, s := range steps {
		if w.allow(s) == nil {
			w.apply(s)
			kept = append(kept, s)
		}
	}
	return kept
}
