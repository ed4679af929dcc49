package protocol

import (
	"runtime"
	"runtime/pprof"
	"syscall"
	"time"
)

// Usage is what an adapter's whole process spent during the timed part of a call.
type Usage struct {
	Allocations    uint64
	AllocatedBytes uint64
	CPU            time.Duration
}

// time runs the timed part of a call.
func (r *Reply) time(req Request, call func() error) error {
	if req.Meter {
		before := usageSoFar()
		defer func() {
			after := usageSoFar()
			r.Usage = &Usage{after.Allocations - before.Allocations, after.AllocatedBytes - before.AllocatedBytes, after.CPU - before.CPU}
		}()
	}
	began := time.Now()
	err := call()
	r.Elapsed = time.Since(began)
	return err
}

func usageSoFar() Usage {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	var process syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &process) // fails only for a wrong argument
	return Usage{memory.Mallocs, memory.TotalAlloc, time.Duration(process.Utime.Nano() + process.Stime.Nano())}
}

func (s *service) StartProfile(Request, *Reply) error {
	s.profile.Reset()
	return pprof.StartCPUProfile(&s.profile)
}

func (s *service) StopProfile(_ Request, reply *Reply) error {
	pprof.StopCPUProfile()
	reply.Profile = s.profile.Bytes()
	return nil
}
