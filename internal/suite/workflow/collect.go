package workflow

import (
	"context"
	"time"

	"github.com/argonbench/argonbench/internal/workload"
)

// A liveBranch is one that must read as before once garbage has been collected.
type liveBranch struct {
	what, branch string
	want         content
}

// collect times one collection of garbage, after snapshots of main and of two diverged sandboxes.
func (t *trial) collect(ctx context.Context) error {
	live, err := t.leaveGarbage(ctx)
	if err != nil {
		return err
	}
	before, err := t.storedBytes(ctx)
	if err != nil {
		return err
	}
	return t.time(ctx, calls{
		metrics: []string{GC}, end: 1,
		do: func(ctx context.Context, i int, _ bool) error {
			return t.sample(ctx, GC, i, func() (time.Duration, error) { return t.engine.Collect(ctx) })
		},
		check: func(ctx context.Context, _ int) error {
			after, err := t.storedBytes(ctx)
			t.values[GCReclaimed][0] = float64(max(0, before-after))
			for i := 0; i < len(live) && err == nil; i++ {
				err = t.checkBranch(ctx, live[i].what+" after garbage collection", live[i].branch, live[i].want)
			}
			return err
		},
	})
}

// leaveGarbage makes two sandboxes whose records their snapshots cover. One of them was
// forked before its last round, so that the fork still needs some of those records.
func (t *trial) leaveGarbage(ctx context.Context) ([]liveBranch, error) {
	writes, state := t.config.divergence(t.Cell), t.data.Branch().Head
	rounds := t.data.Write(state, writes)
	diverged := t.data.Expected(state)
	further := t.data.Write(state, workload.Writes{Mix: writes.Mix, Count: writes.Count, Rounds: 1, Serial: writes.Rounds})

	plain, err := t.writtenSandbox(ctx, t.parent, "collected", rounds)
	if err != nil {
		return nil, err
	}
	forked, err := t.liveSandbox(ctx, t.parent, "collected-with-fork", rounds)
	if err != nil {
		return nil, err
	}
	fork, _, err := t.engine.Fork(ctx, forked, "fork-of-collected")
	if err != nil {
		return nil, err
	}
	if _, err := t.write(ctx, forked, further...); err != nil {
		return nil, err
	}
	if err := t.engine.StopCapture(ctx, forked); err != nil {
		return nil, err
	}
	for _, branch := range []string{plain, forked} {
		if _, err := t.engine.Snapshot(ctx, branch); err != nil {
			return nil, err
		}
	}
	return []liveBranch{
		{"main", t.main, t.data.Whole},
		{"the parent", t.parent, t.data.Whole},
		{"a sandbox", plain, diverged},
		{"a sandbox that has a fork", forked, t.data.Expected(state)},
		{"a fork from before its parent's snapshot", fork, diverged},
	}, nil
}

// storedBytes is the BSON in the metadata database and in some sandboxes. Unlike
// what is allocated for it, that is exact at any moment.
func (t *trial) storedBytes(ctx context.Context, sandboxes ...string) (total int64, err error) {
	sizes, err := t.run.Mongo.Sizes(ctx, append(sandboxDatabases(sandboxes), t.metadata)...)
	for _, size := range sizes {
		total += size.Data
	}
	return total, err
}
