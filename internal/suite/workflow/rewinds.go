package workflow

import (
	"context"
	"slices"
	"time"

	"github.com/argonbench/argonbench/internal/engine/protocol"
)

// undos takes back the last round of a divergence, in a live sandbox.
func (t *trial) undos(ctx context.Context) error {
	state := t.data.Branch().Head
	earlier, last := t.config.divergence(t.Cell).Split()
	staying := t.data.Write(state, earlier)
	want := t.data.Expected(state)
	undone := t.data.Write(state, last)

	prepare := func(ctx context.Context, i int) (s setup, err error) {
		s.live = true
		if s.target, err = t.liveSandbox(ctx, t.parent, t.branchName("undone", i), staying); err != nil {
			return s, err
		}
		if s.lsn, _, err = t.engine.Describe(ctx, s.target); err != nil {
			return s, err
		}
		if _, err := t.write(ctx, s.target, undone...); err != nil {
			return s, err
		}
		// An engine that had lost the round would have nothing to undo.
		_, err = t.checkRecords(ctx, s.target, slices.Concat(staying, undone)...)
		return s, err
	}
	undo := func(ctx context.Context, s setup) (time.Duration, error) {
		return t.captured(ctx, s.target, func() (time.Duration, error) { return t.engine.Undo(ctx, s.target, s.lsn) })
	}
	return t.inBatches(ctx, Undo, prepare, func(b batch) error {
		return b.timeAll(ctx, Undo, undo, func(ctx context.Context, s setup) error {
			return t.checkSandboxed(ctx, "a sandbox after an undo", s.target, want)
		})
	})
}

// resets moves a fork back to before a divergence was merged into it.
func (t *trial) resets(ctx context.Context) error {
	state := t.data.Branch().Head
	rounds := t.data.Write(state, t.config.divergence(t.Cell))
	diverged := t.data.Expected(state)

	prepare := func(ctx context.Context, i int) (s setup, err error) {
		if s.target, _, err = t.engine.Fork(ctx, t.parent, t.branchName("reset", i)); err != nil {
			return s, err
		}
		if s.lsn, _, err = t.engine.Describe(ctx, s.target); err != nil {
			return s, err
		}
		if s.source, err = t.writtenSandbox(ctx, s.target, t.branchName("reset-source", i), rounds); err != nil {
			return s, err
		}
		if _, _, err := t.engine.PreviewMerge(ctx, s.source); err != nil {
			return s, err
		}
		_, err = t.engine.ApplyMerge(ctx, s.source, protocol.Theirs)
		return s, err
	}
	reset := func(ctx context.Context, s setup) (time.Duration, error) { return t.engine.Reset(ctx, s.target, s.lsn) }
	return t.inBatches(ctx, Reset, prepare, func(b batch) error {
		// An engine that had lost the merge would have nothing to reset.
		err := b.each(ctx, func(ctx context.Context, s setup) error {
			return t.checkBranch(ctx, "a fork after a merge", s.target, diverged)
		})
		if err != nil {
			return err
		}
		return b.timeAll(ctx, Reset, reset, func(ctx context.Context, s setup) error {
			return t.checkBranch(ctx, "a fork after a reset", s.target, t.data.Whole)
		})
	})
}
