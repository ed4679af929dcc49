package baseline

import (
	"context"
	"fmt"
	"time"
)

// A barrier gives up when capture has made no progress for this long.
const stallLimit = 30 * time.Second

// Barrier counts, on a second change stream, the changes that capture has yet
// to log, and waits for that many. So it writes no marker into the sandbox.
func (e *engine) Barrier(ctx context.Context, branch string) error {
	c, err := e.capture(branch)
	if err != nil {
		return err
	}
	at, advanced := c.progress()
	pending, err := e.countChanges(ctx, branch, at)
	if err != nil {
		return err
	}
	stalled := time.NewTimer(stallLimit)
	for target := at.lsn + pending; at.lsn < target; {
		select {
		case <-advanced:
		case <-stalled.C:
			return fmt.Errorf("capture is stuck at LSN %d of %d", at.lsn, target)
		}
		before := at.lsn
		if at, advanced = c.progress(); at.lsn > before {
			stalled.Reset(stallLimit)
		}
	}
	return nil
}

func (e *engine) countChanges(ctx context.Context, branch string, after position) (int64, error) {
	stream, err := e.watch(ctx, branch, after.token, time.Millisecond)
	if err != nil {
		return 0, err
	}
	defer stream.Close(ctx)
	var n int64
	for stream.TryNext(ctx) {
		n++
	}
	return n, stream.Err()
}
