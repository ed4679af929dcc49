// Package link stands between a client and a server on loopback, and behaves
// like a network: it adds latency, caps bandwidth and counts bytes. It works
// on TCP, so tools with different protocols meet the same conditions.
package link

import (
	"context"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// A Shape is a network's conditions. Zero means no delay, or no cap.
type Shape struct {
	LatencyMS    float64 `json:"latency_ms"` // of a round trip
	UploadMiBs   float64 `json:"upload_mib_s"`
	DownloadMiBs float64 `json:"download_mib_s"`
}

// A Link relays connections to one server. They share its bandwidth.
type Link struct {
	address  string
	up, down *lane
	life     context.Context
	stop     context.CancelFunc
	running  sync.WaitGroup
}

// Open starts a link that listens on address and leads to server.
func Open(address, server string, shape Shape) (_ *Link, err error) {
	oneWay := time.Duration(shape.LatencyMS * float64(time.Millisecond) / 2)
	l := &Link{
		up:   &lane{delay: oneWay, rate: shape.UploadMiBs * (1 << 20)},
		down: &lane{delay: oneWay, rate: shape.DownloadMiBs * (1 << 20)},
	}
	l.life, l.stop = context.WithCancel(context.Background())
	if l.address, err = l.listen(address, way{server, l.up, l.down}); err != nil {
		l.stop()
		return nil, err
	}
	return l, nil
}

// Address returns the host and port that clients connect to.
func (l *Link) Address() string { return l.address }

// OpenBack lets the server's side open connections too, to a listener on the
// clients' side. It returns the host and port to connect to. Whichever side opened
// a connection, what the server's side sends is counted and slowed as a download.
func (l *Link) OpenBack(address, client string) (string, error) {
	return l.listen(address, way{client, l.down, l.up})
}

// Bytes returns how much has gone to the server and come from it so far.
func (l *Link) Bytes() (up, down int64) { return l.up.carried.Load(), l.down.carried.Load() }

// Stall makes the link stop carrying data to clients after n more bytes. It
// closes stalled then, and carries on once resume is called.
func (l *Link) Stall(n int64) (stalled <-chan struct{}, resume func()) {
	g := &gate{at: l.down.carried.Load() + n, reached: make(chan struct{}), opened: make(chan struct{})}
	l.down.gate.Store(g)
	return g.reached, func() { close(g.opened) }
}

// Close drops every connection.
func (l *Link) Close() {
	l.stop()
	l.running.Wait()
}

// A way is where connections lead, and the lanes that they take.
type way struct {
	target      string
	there, back *lane
}

func (l *Link) listen(address string, w way) (string, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return "", err
	}
	context.AfterFunc(l.life, func() { _ = listener.Close() })
	l.running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			l.running.Go(func() { w.relay(l.life, client) })
		}
	})
	return listener.Addr().String(), nil
}

func (w way) relay(ctx context.Context, client net.Conn) {
	defer client.Close()
	server, err := net.Dial("tcp", w.target)
	if err != nil {
		return // the client sees its connection close, as it would with no link
	}
	defer server.Close()
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { _, _ = client.Close(), server.Close() })

	var both sync.WaitGroup
	both.Go(func() { w.there.carry(ctx, server.(*net.TCPConn), client, hangUp) })
	both.Go(func() { w.back.carry(ctx, client.(*net.TCPConn), server, hangUp) })
	both.Wait()
}

// A gate holds a lane up once it has carried a number of bytes.
type gate struct {
	at              int64
	hit             atomic.Bool
	reached, opened chan struct{}
}

func (g *gate) pass(ctx context.Context, carried int64) {
	if g == nil || carried < g.at {
		return
	}
	if !g.hit.Swap(true) {
		close(g.reached)
	}
	select {
	case <-g.opened:
	case <-ctx.Done():
	}
}
