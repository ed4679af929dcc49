package link

import (
	"context"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

const (
	packetSize = 64 << 10
	// inFlight bounds a connection's memory, as TCP's window does: 16 MiB.
	inFlight = 256
	// queueing is how far ahead one connection may book a capped lane. It is
	// longer than a late wake-up, so the lane stays full, and short enough for
	// other connections to get their turn.
	queueing = 20 * time.Millisecond
)

// A lane is one direction of a link.
type lane struct {
	delay   time.Duration
	rate    float64 // bytes per second, or 0
	carried atomic.Int64
	gate    atomic.Pointer[gate]

	mu   sync.Mutex
	free time.Time // when all that was booked will have been sent
}

type packet struct {
	buffer  *[packetSize]byte
	size    int
	arrives time.Time
}

var buffers = sync.Pool{New: func() any { return new([packetSize]byte) }}

// carry delivers what from sends, each packet at its time, and then its end.
func (l *lane) carry(ctx context.Context, to *net.TCPConn, from net.Conn, hangUp func()) {
	packets := make(chan packet, inFlight)
	go l.receive(ctx, from, packets)
	for p := range packets {
		sleepUntil(ctx, p.arrives)
		l.gate.Load().pass(ctx, l.carried.Load())
		l.carried.Add(int64(p.size))
		if _, err := to.Write(p.buffer[:p.size]); err != nil {
			hangUp() // which ends receive, and so this loop
		}
		buffers.Put(p.buffer)
	}
	_ = to.CloseWrite() // fails only if the connection is gone already
}

func (l *lane) receive(ctx context.Context, from net.Conn, packets chan<- packet) {
	defer close(packets)
	for {
		buffer := buffers.Get().(*[packetSize]byte)
		n, err := from.Read(buffer[:])
		if err != nil {
			return
		}
		sent := l.book(n)
		packets <- packet{buffer, n, sent.Add(l.delay)}
		sleepUntil(ctx, sent.Add(-queueing))
	}
}

// book takes the lane for n bytes, and returns when they will have been sent.
func (l *lane) book(n int) time.Time {
	now := time.Now()
	if l.rate == 0 {
		return now
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.free.Before(now) {
		l.free = now
	}
	l.free = l.free.Add(time.Duration(float64(n) / l.rate * float64(time.Second)))
	return l.free
}

func sleepUntil(ctx context.Context, t time.Time) {
	if wait := time.Until(t); wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
}
