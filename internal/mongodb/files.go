package mongodb

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/sys/poll"
)

// mongod keeps the files of a dropped collection open for as long as a snapshot read may ask
// for it, which is five minutes. A run can drop a hundred a second, and mongod crashes when it has no more to open.

const (
	leastFileLimit = 4096
	// mostDropped is a quarter of the limit that MongoDB advises.
	mostDropped = 16_000
	// freeingDeadline covers the five minutes, and the checkpoint that must follow them.
	freeingDeadline = 8 * time.Minute
)

// shareFileLimit lets mongod open as many files as we can, and returns that number.
// Go raises its own limit at start, but hands children the old one until told otherwise.
func shareFileLimit() (uint64, error) {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		return 0, err
	}
	if limit.Max < leastFileLimit {
		return 0, fmt.Errorf("mongod needs at least %d open files, and the hard limit (ulimit -Hn) is %d", leastFileLimit, limit.Max)
	}
	return limit.Cur, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)
}

// Crowded reports whether mongod holds so many files of dropped collections that FreeFiles is due. d may be nil.
func (d *Deployment) Crowded(ctx context.Context) bool {
	if d == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, pingDeadline)
	defer cancel()
	dropped, err := d.droppedFiles(ctx)
	return err == nil && dropped > d.MostDropped // a server may refuse to say, and any other failure shows in the next call
}

func (d *Deployment) droppedFiles(ctx context.Context) (uint64, error) {
	var status struct {
		StorageEngine struct {
			Dropped uint64 `bson:"dropPendingIdents"`
		} `bson:"storageEngine"`
	}
	err := d.admin(ctx, "serverStatus", &status)
	return status.StorageEngine.Dropped, err
}

// FreeFiles returns once mongod is no longer Crowded. A private one is made to forget its past, so no call
// of an engine may be under way. The settings of any other are not ours to change, and it is waited for.
func (d *Deployment) FreeFiles(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, freeingDeadline,
		fmt.Errorf("MongoDB has kept the files of over %d dropped collections and indexes for %s", d.MostDropped, freeingDeadline))
	defer cancel()
	if !d.Private() {
		return poll.Until(ctx, time.Second, func() (bool, error) { return !d.Crowded(ctx), context.Cause(ctx) })
	}
	usual, err := d.keepHistory(ctx, 0)
	if err != nil {
		return err
	}
	// It waits for the last file, or the next cell would be timed while thousands are removed.
	err = poll.Until(ctx, 250*time.Millisecond, func() (bool, error) {
		if err := d.passTime(ctx); err != nil {
			return false, err
		}
		dropped, err := d.droppedFiles(ctx)
		return dropped == 0, err
	})
	restoring, stop := context.WithTimeout(context.WithoutCancel(ctx), pingDeadline)
	defer stop()
	_, restoreErr := d.keepHistory(restoring, usual)
	return errors.Join(err, restoreErr)
}

// keepHistory sets how far back a snapshot read can reach, and returns what that was.
func (d *Deployment) keepHistory(ctx context.Context, seconds int) (before int, err error) {
	var reply struct{ Was int }
	command := bson.D{{Key: "setParameter", Value: 1}, {Key: "minSnapshotHistoryWindowInSeconds", Value: seconds}}
	if err := d.Client.Database("admin").RunCommand(ctx, command).Decode(&reply); err != nil {
		return 0, fmt.Errorf("set how long mongod keeps history: %w", err)
	}
	return reply.Was, nil
}

// passTime moves the oldest snapshot and the last checkpoint past every drop so far. It takes a write to move either.
func (d *Deployment) passTime(ctx context.Context) error {
	note := bson.D{{Key: "appendOplogNote", Value: 1}, {Key: "data", Value: bson.M{}}, {Key: "writeConcern", Value: bson.M{"w": "majority"}}}
	if err := d.Client.Database("admin").RunCommand(ctx, note).Err(); err != nil {
		return fmt.Errorf("write a note to the oplog: %w", err)
	}
	return d.Checkpoint(ctx)
}
