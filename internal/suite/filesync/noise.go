package filesync

import (
	"context"
	"syscall"
	"time"

	"github.com/argonbench/argonbench/internal/sys/host"
)

// watchHost observes what else the host does until stop is called. A tool's
// processes come and go, so their CPU time is that of the children that have
// ended: call stop once the round's have. It is recorded as the engine's.
func watchHost(ctx context.Context) (stop func() *host.Noise) {
	before, stopWatching := childrenSeconds(), host.Watch(ctx, 0, nil)
	return func() *host.Noise {
		noise := stopWatching()
		noise.Engine = host.Use{CPUSeconds: childrenSeconds() - before}
		noise.OthersSeconds = max(0, noise.OthersSeconds-noise.Engine.CPUSeconds)
		return &noise
	}
}

func childrenSeconds() float64 {
	var use syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &use) // it fails only on a bad argument
	return time.Duration(use.Utime.Nano() + use.Stime.Nano()).Seconds()
}

// disturbance says what disturbed a round, or is empty. The Obsidian app is no
// child of the run, so its own work cannot be told from others'.
func (t ToolResult) disturbance(round Round) string {
	if round.Noise == nil {
		return ""
	}
	noise := *round.Noise
	if t.Driver != byObsidian && t.Driver != byHand {
		noise.Mongod = new(host.Use) // which tells Disturbance that all our processes were seen
	}
	return noise.Disturbance()
}
