package host

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

const (
	pulseEvery = 100 * time.Millisecond
	// A gap in the pulse is a suspension if it is this long and SIGCONT has come, as after Ctrl-Z.
	leastStop = 300 * time.Millisecond
	// A sleeping laptop, or a paused container or VM, sends no signal. No load makes a gap this long.
	leastSleep = 3 * time.Second
)

// WatchSuspension notes whether this process stands still, until stop is called.
// stop returns the longest time that it did, or 0.
func WatchSuspension() (stop func() time.Duration) {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	last, result := time.Now(), make(chan time.Duration)
	stopping := make(chan struct{})
	go func() {
		pulse := time.NewTicker(pulseEvery)
		defer pulse.Stop()
		var longest time.Duration
		for stopped := false; !stopped; {
			select {
			case <-pulse.C:
			case <-stopping:
				stopped = true
			}
			now := time.Now()
			// The monotonic clock stands still while a machine sleeps, and the wall clock does not.
			longest, last = max(longest, now.Sub(last), now.Round(0).Sub(last.Round(0))), now
		}
		result <- longest
	}()
	return func() time.Duration {
		close(stopping)
		longest := <-result
		signal.Stop(continued) // it returns once a signal that has arrived is delivered
		if longest >= leastSleep || longest >= leastStop && len(continued) > 0 {
			return longest
		}
		return 0
	}
}
