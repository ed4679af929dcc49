package proc

import (
	"os"
	"runtime"
	"syscall"
)

// PeakMemory returns the largest resident size of an ended process, in bytes.
// Linux counts the parent's size at the moment of the fork, so this is an
// upper bound.
func PeakMemory(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "linux" {
		return peak << 10
	}
	return peak
}
