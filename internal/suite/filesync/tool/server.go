package tool

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	sockets "github.com/shirou/gopsutil/v4/net"

	"github.com/argonbench/argonbench/internal/sys/proc"
)

// A Server is a process of a tool that runs until it is stopped.
type Server struct {
	*proc.Process
	tail proc.Tail
}

func startServer(cmd *exec.Cmd, log io.Writer) (_ *Server, err error) {
	s := new(Server)
	cmd.Stdout = io.MultiWriter(&s.tail, log)
	cmd.Stderr = cmd.Stdout
	s.Process, err = proc.Start(cmd)
	return s, err
}

// Close asks the server to end, so that it can save its state, and kills it if it does not.
func (s *Server) Close() { s.Stop(syscall.SIGTERM, 5*time.Second) }

// StartHub starts the tool's own server on folder, and returns its address once
// it listens. If another process takes the port first, it tries another port.
func (t *Tool) StartHub(ctx context.Context, folder, scratch string, log io.Writer) (*Server, string, error) {
	for attempt := 1; ; attempt++ {
		port, err := proc.FreePort()
		if err != nil {
			return nil, "", err
		}
		cmd, err := t.command(t.Hub, scratch, map[string]string{"hub": folder, "port": strconv.Itoa(port)})
		if err != nil {
			return nil, "", err
		}
		hub, err := startServer(cmd, log)
		if err != nil {
			return nil, "", err
		}
		if err = AwaitListening(ctx, hub.Process, port); err == nil {
			return hub, fmt.Sprint("127.0.0.1:", port), nil
		}
		if hub.Kill(); !errors.Is(err, errStranger) || attempt == 3 {
			return nil, "", hub.tail.Explain(fmt.Errorf("the hub of %s did not come to listen on its {port}: %w", t.Name, err))
		}
	}
}

var errStranger = errors.New("the process that listens there is not the one that was started, or a child that stayed in its group")

// AwaitListening waits until a server that was just started listens on a port.
// It asks the system whose socket that is, and so never talks to a stranger.
func AwaitListening(ctx context.Context, server *proc.Process, port int) error {
	group, _ := syscall.Getpgid(server.PID()) // it fails if the server has ended, which is seen below
	for ended := false; ; {
		open, err := sockets.ConnectionsWithContext(ctx, "tcp")
		if err != nil {
			return err
		}
		for _, socket := range open {
			if socket.Status != "LISTEN" || int(socket.Laddr.Port) != port {
				continue
			}
			if owner, err := syscall.Getpgid(int(socket.Pid)); err == nil && socket.Pid != 0 && owner == group {
				return nil
			} else if socket.Pid != 0 || ended { // the owner of a socket that is only just open shows as 0
				return errStranger
			}
		}
		if ended {
			return fmt.Errorf("it ended with %v", server.State())
		}
		select {
		case <-server.Done():
			ended = true // one more look tells whether the port was taken
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(20 * time.Millisecond):
		}
	}
}
