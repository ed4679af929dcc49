package proc

import (
	"bytes"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// CPUTime returns the CPU time that the process has had so far, or 0 once it has ended.
func (p *Process) CPUTime() time.Duration {
	// The kernel's id of a process's clock, as clock_getcpuclockid makes it.
	clock := int32(^p.PID()<<3 | 2)
	var spent unix.Timespec
	if unix.ClockGettime(clock, &spent) != nil {
		return 0
	}
	return time.Duration(spent.Nano())
}

// busy looks at the threads' states. The CPU clock would not do: it lags a running
// thread by up to a tick, and does not move for one that waits for a core.
func (p *Process) busy() bool {
	tasks := "/proc/" + strconv.Itoa(p.PID()) + "/task/"
	threads, _ := os.ReadDir(tasks) // none, if the process has ended
	for _, thread := range threads {
		stat, _ := os.ReadFile(tasks + thread.Name() + "/stat")
		if afterName := stat[bytes.LastIndexByte(stat, ')')+1:]; bytes.HasPrefix(afterName, []byte(" R")) {
			return true
		}
	}
	return false
}

// pause is much shorter than the millisecond that time.Sleep would take.
func pause() { _ = unix.Nanosleep(&unix.Timespec{Nsec: 50_000}, nil) }
