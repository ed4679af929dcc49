package recovery

import (
	"context"
	"sync"

	"github.com/argonbench/argonbench/internal/sys/host"
	"github.com/argonbench/argonbench/internal/sys/proc"
)

// Noise is what else the host did, summed over the lives of a part's engine processes.
type Noise struct {
	CapacitySeconds float64 `json:"cpu_capacity_seconds"`
	StealSeconds    float64 `json:"cpu_steal_seconds"`
	OthersSeconds   float64 `json:"others_cpu_seconds"`
	// MongodSeen is false if its process cannot be seen from here, and so may be among the others.
	MongodSeen bool `json:"mongod_seen"`
}

// disturbance says what disturbed the part, or is empty.
func (n Noise) disturbance() string {
	whole := host.Noise{CapacitySeconds: n.CapacitySeconds, StealSeconds: n.StealSeconds, OthersSeconds: n.OthersSeconds}
	if n.MongodSeen {
		whole.Mongod = new(host.Use)
	}
	return whole.Disturbance()
}

// A noiseMeter observes the host anew for each process, whose own work is no noise.
type noiseMeter struct {
	mongod []int

	watches sync.WaitGroup
	mu      sync.Mutex
	sum     Noise
}

func (m *noiseMeter) follow(ctx context.Context, engine *proc.Process) {
	m.watches.Go(func() {
		stop := host.Watch(ctx, engine.PID(), m.mongod)
		<-engine.Done()
		n := stop()
		m.mu.Lock()
		defer m.mu.Unlock()
		m.sum = Noise{m.sum.CapacitySeconds + n.CapacitySeconds, m.sum.StealSeconds + n.StealSeconds, m.sum.OthersSeconds + n.OthersSeconds, n.Mongod != nil}
	})
}

// total waits for every process to end.
func (m *noiseMeter) total() Noise {
	m.watches.Wait()
	return m.sum
}
