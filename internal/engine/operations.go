package engine

import (
	"context"
	"slices"
	"time"

	"github.com/argonbench/argonbench/internal/engine/protocol"
)

// The calls in this file each need an ability. The protocol's optional interfaces
// say what they promise.

// A Diff is what a merge would give a branch's parent. Both lists are in order.
type Diff struct{ Changes, Conflicts []Key }

// Diff compares a branch with its parent.
func (p *Process) Diff(ctx context.Context, branch string) (Diff, time.Duration, error) {
	return p.compare(ctx, "Diff", branch)
}

// PreviewMerge plans the merge of a branch into its parent, for ApplyMerge.
func (p *Process) PreviewMerge(ctx context.Context, branch string) (Diff, time.Duration, error) {
	return p.compare(ctx, "PreviewMerge", branch)
}

func (p *Process) compare(ctx context.Context, method, branch string) (Diff, time.Duration, error) {
	reply, err := p.call(ctx, method, protocol.Request{Branch: branch})
	var diff Diff
	for _, change := range reply.Diff {
		list := &diff.Changes
		if change.Conflict {
			list = &diff.Conflicts
		}
		*list = append(*list, Key{change.Collection, respell(change.DocumentID)})
	}
	slices.SortFunc(diff.Changes, Key.Compare)
	slices.SortFunc(diff.Conflicts, Key.Compare)
	return diff, reply.Elapsed, err
}

// ApplyMerge applies the branch's last preview. A parent that is a sandbox then needs a Barrier.
func (p *Process) ApplyMerge(ctx context.Context, branch string, winner protocol.Strategy) (time.Duration, error) {
	reply, err := p.call(ctx, "ApplyMerge", protocol.Request{Branch: branch, Strategy: winner})
	return reply.Elapsed, err
}

// Undo takes back a sandbox's writes after an LSN. It reads so after a Barrier.
func (p *Process) Undo(ctx context.Context, branch string, lsn int64) (time.Duration, error) {
	reply, err := p.call(ctx, "Undo", protocol.Request{Branch: branch, LSN: lsn})
	return reply.Elapsed, err
}

// Reset moves a branch that is no sandbox back to an LSN.
func (p *Process) Reset(ctx context.Context, branch string, lsn int64) (time.Duration, error) {
	reply, err := p.call(ctx, "Reset", protocol.Request{Branch: branch, LSN: lsn})
	return reply.Elapsed, err
}

// Collect removes the log records that no branch's head needs.
func (p *Process) Collect(ctx context.Context) (time.Duration, error) {
	reply, err := p.call(ctx, "Collect", protocol.Request{})
	return reply.Elapsed, err
}
