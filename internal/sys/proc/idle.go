package proc

import "time"

// AwaitIdle waits until none of the process's threads wants a core, but no longer than limit.
func (p *Process) AwaitIdle(limit time.Duration) {
	for deadline := time.Now().Add(limit); p.busy() && time.Now().Before(deadline); {
		pause()
	}
}
