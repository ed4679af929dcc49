package baseline

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
)

const (
	// The server answers as soon as there is a change, so this adds no lag.
	idleWait   = time.Second
	retryPause = 100 * time.Millisecond
	stopWait   = 5 * time.Second
)

// A capture copies one sandbox's change stream into the log, exactly once.
// Each record carries its resume token, so the log is its own checkpoint: after
// any failure, capture goes on from the last record. The unique index on LSNs
// turns away a late write from an earlier try.
type capture struct {
	stop     func()
	failures atomic.Int64 // the times that it has had to start again

	mu      sync.Mutex
	reached progress
}

// progress is how far a capture has got.
type progress struct {
	position
	refused error         // set if it has ended at a change that it cannot log
	changed chan struct{} // closed when this is out of date
}

func (c *capture) advance(to position, refused error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.reached.changed)
	c.reached = progress{to, refused, make(chan struct{})}
}

func (c *capture) progress() progress {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.reached
}

func (e *engine) StartCapture(ctx context.Context, branch string) error {
	if _, err := e.capture(branch); err == nil {
		return nil
	}
	stream, l, err := e.resume(ctx, branch)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	c := &capture{reached: progress{l.at, nil, make(chan struct{})}, stop: func() { cancel(); running.Wait() }}
	running.Go(func() {
		for err := l.follow(ctx, stream, c); ctx.Err() == nil; {
			if errors.Is(err, errUncapturable) {
				c.advance(c.progress().position, err)
				return
			}
			c.failures.Add(1)
			log.Printf("capture of %s starts again from the log: %v", branch, err)
			time.Sleep(retryPause)
			if stream, l, err = e.resume(ctx, branch); err == nil {
				c.advance(l.at, nil)
				err = l.follow(ctx, stream, c)
			}
		}
	})
	e.mu.Lock()
	defer e.mu.Unlock()
	e.captures[branch] = c
	return nil
}

// resume opens the change stream at the branch's head. The first time, it
// records where the stream begins.
func (e *engine) resume(ctx context.Context, branch string) (*mongo.ChangeStream, *logger, error) {
	b, head, err := e.load(ctx, branch)
	if err != nil {
		return nil, nil, err
	}
	stream, err := e.watch(ctx, branch, head.token, idleWait)
	if err == nil && head.token == nil {
		head.token = slices.Clone(stream.ResumeToken())
		_, err = e.branches.UpdateByID(ctx, branch, bson.M{"$set": bson.M{"start_token": head.token}})
	}
	return stream, &logger{e, b, head, batch[record]{into: e.log}}, err
}

func (e *engine) watch(ctx context.Context, branch string, after bson.Raw, wait time.Duration) (*mongo.ChangeStream, error) {
	settings := options.ChangeStream().SetFullDocument(options.WhenAvailable).SetMaxAwaitTime(wait)
	if after != nil {
		settings.SetResumeAfter(after)
	}
	// With its description, the update of a large document could pass the limit for one event.
	return e.sandbox(branch).Watch(ctx, bson.A{bson.M{"$unset": "updateDescription"}}, settings)
}

// follow logs changes until something fails, flushing whenever none is waiting.
func (l *logger) follow(ctx context.Context, stream *mongo.ChangeStream, c *capture) error {
	defer l.kill(context.WithoutCancel(ctx), l.sandboxed.ID, stream, stream.ID())
	// mongod finishes a write that its client has given up, so a stop waits a while for one.
	writing, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopWait, giveUp) })()
	for stream.Err() == nil && stream.ID() != 0 || stream.RemainingBatchLength() > 0 {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if stream.TryNext(ctx) {
			if err := l.add(writing, slices.Clone(stream.Current)); err != nil {
				return err
			}
		} else if stream.Err() != nil {
			break
		}
		if stream.RemainingBatchLength() == 0 {
			if err := l.records.flush(writing); err != nil {
				return err
			}
			c.advance(position{l.at.lsn, slices.Clone(stream.ResumeToken())}, nil)
		}
	}
	return errors.Join(errors.New("the change stream ended"), stream.Err())
}

// kill closes a change stream. The driver forgets a cursor whose getMore was
// cancelled, and mongod would go on running that, at a cost to every later write.
func (e *engine) kill(ctx context.Context, branch string, stream *mongo.ChangeStream, cursor int64) {
	command := bson.D{{Key: "killCursors", Value: "$cmd.aggregate"}, {Key: "cursors", Value: bson.A{cursor}}}
	ctx, cancel := context.WithTimeout(ctx, idleWait)
	defer cancel()
	_ = e.sandbox(branch).RunCommand(ctx, command).Err() // at worst it ends after idleWait
	_ = stream.Close(ctx)
}

func (e *engine) capture(branch string) (*capture, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if c, ok := e.captures[branch]; ok {
		return c, nil
	}
	return nil, fmt.Errorf("branch %s is not being captured", branch)
}

func (e *engine) StopCapture(_ context.Context, branch string) error {
	c, err := e.capture(branch)
	if err != nil {
		return err
	}
	c.stop()
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.captures, branch)
	return nil
}
