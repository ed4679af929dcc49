package audit

import (
	"context"
	"fmt"
	"slices"

	"github.com/argonbench/argonbench/internal/engine"
	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/suite"
)

// This file has the steps that an engine may lack.

func (p *player) compare(ctx context.Context, e effect, preview bool) error {
	call, method := p.engine.Diff, "Diff"
	if preview {
		call, method = p.engine.PreviewMerge, "PreviewMerge"
	}
	found, _, err := call(ctx, p.id(e.branch))
	what := fmt.Sprintf(" in the %s of %s against %s", method, e.name, e.parent.name)
	switch {
	case err != nil:
		return err
	case !slices.Equal(found.Conflicts, e.diff.Conflicts):
		return wrongKeys("the conflicts"+what, e.diff.Conflicts, found.Conflicts)
	case !slices.Equal(found.Changes, e.diff.Changes):
		return wrongKeys("the changes"+what, e.diff.Changes, found.Changes)
	}
	return nil
}

// wrongKeys shows two lists from where they part.
func wrongKeys(what string, want, found []engine.Key) error {
	same := 0
	for same < min(len(want), len(found)) && want[same] == found[same] {
		same++
	}
	if same > 0 {
		what = fmt.Sprintf("%s, after %d that are right", what, same)
	}
	return suite.Wrong(what, list(want[same:]), list(found[same:]))
}

func (p *player) merge(ctx context.Context, e effect, winner protocol.Strategy) error {
	_, err := p.engine.ApplyMerge(ctx, p.id(e.branch), winner)
	if e.stale {
		return wantRefusal("merging "+e.name+" by a plan from before the last change of "+e.parent.name, err)
	}
	if err != nil {
		return err
	}
	return p.checkEdit(ctx, "the merge", e.parent, e.written)
}

func (p *player) undo(ctx context.Context, e effect) error {
	if _, err := p.engine.Undo(ctx, p.id(e.branch), p.lsn[e.back]); err != nil {
		return err
	}
	return p.checkEdit(ctx, "Undo", e.branch, e.written)
}

// checkEdit checks writes that the engine has made itself. A sandbox has them at
// once, and in its log after a barrier. Another branch has them in its log at once.
func (p *player) checkEdit(ctx context.Context, call string, b *branch, written []engine.Key) error {
	when := " when " + call + " returned"
	if b.sandbox {
		if err := p.checkDatabase(ctx, "the database of "+b.name+when, p.sandboxOf(b), b.Head); err != nil {
			return err
		}
		if _, err := p.engine.Barrier(ctx, p.id(b)); err != nil {
			return err
		}
		when = " after " + call + " and a barrier"
	}
	records, err := p.account(ctx, b)
	if err != nil {
		return err
	}
	if err := matchKeys("the log of "+b.name+when, written, records); err != nil || len(written) == 0 {
		return err
	}
	if err := p.noteHead(ctx, b); err != nil {
		return err
	}
	if err := p.readDocuments(ctx, b, sample(written)); err != nil {
		return err
	}
	return p.readHead(ctx, b)
}

// reset accepts any log, since an engine may drop records, pass over them, or add more.
func (p *player) reset(ctx context.Context, e effect) error {
	if _, err := p.engine.Reset(ctx, p.id(e.branch), p.lsn[e.back]); err != nil {
		return err
	}
	*p.stored[e.name] = stored{id: p.id(e.branch)}
	if _, err := p.account(ctx, e.branch); err != nil {
		return err
	}
	if err := p.readHead(ctx, e.branch); err != nil {
		return err
	}
	return p.readDocuments(ctx, e.branch, p.someKeys())
}

// collect demands that records go where nothing can need them: in a branch without
// forks, under its snapshot. That no needed record has gone is shown by reading.
func (p *player) collect(ctx context.Context) error {
	if _, err := p.engine.Collect(ctx); err != nil {
		return err
	}
	log, err := p.log.Entries(ctx, "")
	if err != nil {
		return ours(err)
	}
	for _, b := range p.branches {
		s, left := p.stored[b.name], log[p.id(b)]
		// The last record may be kept as the head, and an empty collection may have no snapshot.
		spare := slices.DeleteFunc(slices.Clone(s.records[:max(0, s.covered-1)]), func(record engine.Entry) bool {
			return !slices.Contains(s.snapshotted, record.Collection)
		})
		if b.forks == 0 && len(spare) > 0 && len(left) >= len(s.records) {
			return suite.Wrong("the log of "+b.name+" when Collect returned",
				fmt.Sprintf("fewer than %d records, since a snapshot covers %d and no fork needs them", len(s.records), s.covered), len(left))
		}
		*s = stored{id: s.id, records: left}
	}
	for _, b := range p.branches {
		if p.lsn[b.now()], _, err = p.engine.Describe(ctx, p.id(b)); err != nil {
			return err
		}
	}
	return nil
}
