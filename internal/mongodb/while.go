package mongodb

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/readpref"

	"github.com/argonbench/argonbench/internal/sys/install"
)

const (
	// A dying mongod drops its connections a moment before its process ends.
	dyingTime = 500 * time.Millisecond
	// pingDeadline is how long MongoDB gets to show that a failure was not its own.
	pingDeadline = 5 * time.Second
)

// While runs do. If that fails because MongoDB has died or stopped answering, While says
// so in place of do's error, which would blame whoever was waiting for it. It cuts do short
// when a member of a private deployment dies, for which the driver would wait. d may be nil.
func (d *Deployment) While(ctx context.Context, do func(context.Context) error) error {
	if d == nil {
		return do(ctx)
	}
	watched, cancel := context.WithCancel(ctx)
	defer cancel()
	dead := make(chan *server, len(d.servers()))
	for _, s := range d.servers() {
		go func() {
			select {
			case <-s.Done():
				dead <- s
				cancel()
			case <-watched.Done():
			}
		}()
	}
	err := do(watched)
	if err == nil || ctx.Err() != nil {
		return err
	}
	if d.Private() {
		select {
		case s := <-dead:
			return install.Mongod.ExplainDeath(s.died())
		case <-time.After(dyingTime):
		}
	}
	return cmp.Or(d.checkAnswering(ctx), err)
}

// servers lists the members that the run started.
func (d *Deployment) servers() []*server {
	if !d.Private() {
		return nil
	}
	return d.private.servers
}

func (d *Deployment) checkAnswering(ctx context.Context) error {
	const blameless = "so this failure says nothing about the engine"
	for _, s := range d.servers() {
		status, _ := (&process.Process{Pid: int32(s.PID())}).StatusWithContext(ctx)
		if slices.Contains(status, process.Stop) {
			return fmt.Errorf("mongod (process %d) was paused by a signal, %s", s.PID(), blameless)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, pingDeadline)
	defer cancel()
	if err := d.Client.Ping(ctx, readpref.PrimaryPreferred()); mongo.IsTimeout(err) || mongo.IsNetworkError(err) {
		return fmt.Errorf("MongoDB at %s has stopped answering, %s: "+
			"see whether mongod is paused, overloaded or cut off", d.hosts(), blameless)
	}
	return nil
}
