package tool

import (
	"context"
	"fmt"
	"io"
	"net"
	"strconv"
	"time"

	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
	"github.com/argonbench/argonbench/internal/sys/proc"
)

// Open implements Launcher.
func (t *Tool) Open(_ context.Context, setup Setup) (Device, error) {
	return &commandDevice{Disk: vault.Disk(setup.Vault), tool: t, setup: setup}, nil
}

// A commandDevice runs a command for each sync, timed from its start to its exit.
type commandDevice struct {
	vault.Disk
	tool   *Tool
	setup  Setup
	synced bool
}

func (c *commandDevice) Sync(ctx context.Context, turn Turn) (time.Duration, error) {
	if err := turn.MakeEdit(ctx); err != nil {
		return 0, err
	}
	words := c.tool.Sync
	if !c.synced && len(c.tool.FirstSync) > 0 {
		words = c.tool.FirstSync
	}
	c.synced = true
	cmd, err := c.tool.command(words, c.setup.Scratch, c.setup.Values())
	if err != nil {
		return 0, err
	}
	var tail proc.Tail
	cmd.Stdout = io.MultiWriter(&tail, c.setup.Log)
	cmd.Stderr = cmd.Stdout
	took, err := proc.Run(ctx, cmd)
	if err != nil {
		return took, &Failure{err, tail.String()}
	}
	return took, nil
}

func (*commandDevice) Close() error { return nil }

// StartHub starts the tool's own server on folder, and returns its address
// once it accepts connections.
func (t *Tool) StartHub(ctx context.Context, folder, scratch string, log io.Writer) (*proc.Process, string, error) {
	port, err := proc.FreePort()
	if err != nil {
		return nil, "", err
	}
	cmd, err := t.command(t.Hub, scratch, map[string]string{"hub": folder, "port": strconv.Itoa(port)})
	if err != nil {
		return nil, "", err
	}
	var tail proc.Tail
	cmd.Stdout = io.MultiWriter(&tail, log)
	cmd.Stderr = cmd.Stdout
	hub, err := proc.Start(cmd)
	if err != nil {
		return nil, "", err
	}
	address := fmt.Sprint("127.0.0.1:", port)
	if err := AwaitListening(ctx, hub, address); err != nil {
		hub.Kill()
		return nil, "", tail.Explain(fmt.Errorf("the hub of %s did not come to listen on its {port}: %w", t.Name, err))
	}
	return hub, address, nil
}

// AwaitListening waits until a server that was just started accepts connections.
func AwaitListening(ctx context.Context, server *proc.Process, address string) error {
	for {
		if conn, err := net.Dial("tcp", address); err == nil {
			return conn.Close()
		}
		select {
		case <-server.Done():
			return fmt.Errorf("it ended with %v", server.State())
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(10 * time.Millisecond):
		}
	}
}
