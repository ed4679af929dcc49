package proc

import (
	"context"
	"net"
	"slices"

	sockets "github.com/shirou/gopsutil/v4/net"
)

// FreePort returns a loopback port that nothing listened on a moment ago.
func FreePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

// Listens reports whether the child itself listens on that port of 127.0.0.1. Ask
// before sending anything there: another program may have taken the port first.
func (p *Process) Listens(ctx context.Context, port int) bool { return listens(ctx, p.PID(), port) }

func listens(ctx context.Context, pid, port int) bool {
	// On macOS gopsutil implements this call, with lsof, and none of its variants.
	open, _ := sockets.ConnectionsPidWithContext(ctx, "tcp", int32(pid)) // the child may just have ended
	wanted := sockets.Addr{IP: "127.0.0.1", Port: uint32(port)}
	return slices.ContainsFunc(open, func(socket sockets.ConnectionStat) bool {
		return socket.Status == "LISTEN" && socket.Laddr == wanted
	})
}
