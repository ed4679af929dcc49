package baseline

import (
	"context"
	"fmt"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// A barrier gives up when capture has failed, and logged nothing, within this time. One
// that is only slow is waited for: among a thousand streams, a single batch can take longer.
const stallLimit = 30 * time.Second

// Barrier finds, on a second change stream, the last change that capture has yet
// to log, and waits for capture to pass it. So it writes no marker into the sandbox.
func (e *engine) Barrier(ctx context.Context, branch string) error {
	c, err := e.capture(branch)
	if err != nil {
		return err
	}
	now := c.progress()
	if now.refused != nil {
		return now.refused
	}
	last, err := e.lastChange(ctx, branch, now.token)
	if err != nil {
		return err
	}
	return c.await(last)
}

// await returns once capture has passed the change of that order.
func (c *capture) await(last string) error {
	now := c.progress()
	stalled, failures := time.NewTicker(stallLimit), c.failures.Load()
	defer stalled.Stop()
	for order(now.token) < last && now.refused == nil {
		select {
		case <-now.changed:
		case <-stalled.C:
			if c.failures.Load() > failures {
				return fmt.Errorf("capture has been stuck at LSN %d for %s; its log says why", now.lsn, stallLimit)
			}
		}
		before := now.lsn
		if now = c.progress(); now.lsn > before {
			stalled.Reset(stallLimit)
			failures = c.failures.Load()
		}
	}
	return now.refused
}

// lastChange returns the order of the last acknowledged change after a token, or "" if there is none.
func (e *engine) lastChange(ctx context.Context, branch string, after bson.Raw) (last string, err error) {
	// A change stream shows only what a majority has, and a w:1 write is acknowledged
	// sooner. An update that changes nothing waits for a majority for all before it.
	if _, err := e.branches.UpdateByID(ctx, branch, bson.M{"$set": bson.M{"_id": branch}}); err != nil {
		return "", err
	}
	stream, err := e.watch(ctx, branch, after, time.Millisecond)
	if err != nil {
		return "", err
	}
	defer stream.Close(ctx)
	for stream.TryNext(ctx) {
		last = order(stream.Current.Lookup("_id").Document())
	}
	return last, stream.Err()
}

// order returns the text by which resume tokens sort.
func order(token bson.Raw) string { return token.Lookup("_data").StringValue() }
