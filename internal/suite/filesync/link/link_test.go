package link

import (
	"bytes"
	"io"
	"net"
	"sync"
	"testing"
	"time"
)

// toEcho opens a link to a server that sends back what it gets.
func toEcho(t *testing.T, shape Shape) *Link {
	t.Helper()
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	go func() {
		for conn, err := server.Accept(); err == nil; conn, err = server.Accept() {
			go func() {
				defer conn.Close()
				_, _ = io.Copy(conn, conn)
			}()
		}
	}()
	l, err := Open("127.0.0.1:0", server.Addr().String(), shape)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.Close)
	return l
}

func echo(t *testing.T, l *Link, size int) {
	conn, err := net.Dial("tcp", l.Address())
	if err != nil {
		t.Error(err)
		return
	}
	defer conn.Close()
	sent := bytes.Repeat([]byte("abcdefg"), size)[:size]
	go func() {
		_, _ = conn.Write(sent)
		_ = conn.(*net.TCPConn).CloseWrite()
	}()
	if got, err := io.ReadAll(conn); err != nil || !bytes.Equal(got, sent) {
		t.Errorf("%d of %d bytes came back: %v", len(got), size, err)
	}
}

// Only lower bounds are asserted: a busy machine can make anything slower.
func TestShapeSlowsTraffic(t *testing.T) {
	for _, shape := range []Shape{{LatencyMS: 200}, {UploadMiBs: 10}, {DownloadMiBs: 10}} {
		l, began := toEcho(t, shape), time.Now()
		var clients sync.WaitGroup
		for range 2 {
			clients.Go(func() { echo(t, l, 1<<20) })
		}
		clients.Wait()
		up, down := l.Bytes()
		if took := time.Since(began); took < 200*time.Millisecond || up != 2<<20 || down != 2<<20 {
			t.Errorf("%+v carried %d and %d bytes in %v", shape, up, down, took)
		}
	}
}

func TestStallHoldsTrafficUntilResumed(t *testing.T) {
	l := toEcho(t, Shape{})
	stalled, resume := l.Stall(1 << 20)
	var client sync.WaitGroup
	client.Go(func() { echo(t, l, 4<<20) })
	<-stalled
	time.Sleep(50 * time.Millisecond)
	if _, down := l.Bytes(); down < 1<<20 || down > 1<<20+packetSize {
		t.Errorf("%d bytes passed", down)
	}
	resume()
	client.Wait()
}
