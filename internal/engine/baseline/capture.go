package baseline

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"sync"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
)

const (
	// The server answers as soon as there is a change, so this adds no lag.
	idleWait   = time.Second
	retryPause = 100 * time.Millisecond
)

// A capture copies one sandbox's change stream into the log, exactly once.
// Each record carries its resume token, so the log is its own checkpoint: after
// any failure, capture goes on from the last record. The unique index on LSNs
// turns away a late write from an earlier try.
type capture struct {
	stop func()

	mu       sync.Mutex
	reached  position
	advanced chan struct{} // closed, and replaced, when reached moves
}

func (c *capture) advance(to position) {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.advanced)
	c.reached, c.advanced = to, make(chan struct{})
}

func (c *capture) progress() (position, <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.reached, c.advanced
}

func (e *engine) StartCapture(ctx context.Context, branch string) error {
	stream, at, err := e.resume(ctx, branch)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	c := &capture{reached: at, advanced: make(chan struct{}), stop: func() { cancel(); running.Wait() }}
	running.Go(func() {
		for err := e.follow(ctx, branch, stream, c); ctx.Err() == nil; {
			log.Printf("capture of %s starts again from the log: %v", branch, err)
			time.Sleep(retryPause)
			if stream, at, err = e.resume(ctx, branch); err == nil {
				c.advance(at)
				err = e.follow(ctx, branch, stream, c)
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
func (e *engine) resume(ctx context.Context, branch string) (*mongo.ChangeStream, position, error) {
	_, head, err := e.load(ctx, branch)
	if err != nil {
		return nil, head, err
	}
	stream, err := e.watch(ctx, branch, head.token, idleWait)
	if err != nil || head.token != nil {
		return stream, head, err
	}
	head.token = slices.Clone(stream.ResumeToken())
	_, err = e.branches.UpdateByID(ctx, branch, bson.M{"$set": bson.M{"start_token": head.token}})
	return stream, head, err
}

func (e *engine) watch(ctx context.Context, branch string, after bson.Raw, wait time.Duration) (*mongo.ChangeStream, error) {
	settings := options.ChangeStream().SetFullDocument(options.Required).SetMaxAwaitTime(wait)
	if after != nil {
		settings.SetResumeAfter(after)
	}
	writes := bson.M{"operationType": bson.M{"$in": bson.A{"insert", "update", "replace", "delete"}}}
	return e.sandbox(branch).Watch(ctx, bson.A{bson.M{"$match": writes}}, settings)
}

// follow logs changes until something fails, flushing whenever none is waiting.
func (e *engine) follow(ctx context.Context, branch string, stream *mongo.ChangeStream, c *capture) error {
	defer e.kill(context.WithoutCancel(ctx), branch, stream, stream.ID())
	at, _ := c.progress()
	records := batch[record]{into: e.log}
	for stream.Err() == nil && stream.ID() != 0 {
		if stream.TryNext(ctx) {
			at.lsn++
			if err := records.add(ctx, toRecord(branch, at.lsn, slices.Clone(stream.Current))); err != nil {
				return err
			}
		}
		if stream.RemainingBatchLength() == 0 {
			if err := records.flush(ctx); err != nil {
				return err
			}
			at.token = slices.Clone(stream.ResumeToken())
			c.advance(at)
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

func toRecord(branch string, lsn int64, event bson.Raw) record {
	document, _ := event.Lookup("fullDocument").DocumentOK()
	return record{
		Branch:     branch,
		LSN:        lsn,
		Collection: event.Lookup("ns", "coll").StringValue(),
		DocumentID: idText(event.Lookup("documentKey", "_id")),
		Document:   document,
		Token:      event.Lookup("_id").Document(),
	}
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
