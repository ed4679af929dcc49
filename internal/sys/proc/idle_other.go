//go:build !linux

package proc

import (
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// CPUTime returns the CPU time that the process has had so far, or 0 once it has ended.
func (p *Process) CPUTime() time.Duration {
	times, err := (&process.Process{Pid: int32(p.PID())}).Times()
	if err != nil {
		return 0
	}
	return time.Duration((times.User + times.System) * float64(time.Second))
}

// busy reports whether the process runs for much of a short pause.
func (p *Process) busy() bool {
	before := p.CPUTime()
	pause()
	return p.CPUTime()-before > time.Millisecond/5
}

func pause() { time.Sleep(time.Millisecond) }
