package synctool

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/suite/filesync/dav"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
	"github.com/argonbench/argonbench/internal/sys/proc"
)

// A Remote is where a tool syncs to. The backend decides which fields matter.
type Remote struct {
	URL         string // of an empty WebDAV folder
	Credentials dav.Credentials
	Folder      string // what the hub serves, or the folder that the vaults share
	Port        string // by which clients reach the hub
}

// A Client is a tool set up for one vault.
type Client struct {
	Tool    *Tool
	Side    vault.Side
	Vault   string
	Scratch string // for its home and its state
	Remote  Remote
	Log     io.Writer
	synced  bool
}

// Sync syncs the vault once, and returns how long the tool ran. It kills the
// tool when ctx ends.
func (c *Client) Sync(ctx context.Context) (time.Duration, error) {
	words := c.Tool.Sync
	if !c.synced && len(c.Tool.FirstSync) > 0 {
		words = c.Tool.FirstSync
	}
	c.synced = true
	account := c.Remote.Credentials
	cmd, err := c.Tool.command(words, c.Scratch, map[string]string{
		"vault": c.Vault, "side": string(c.Side), "remote": c.Remote.URL, "hub": c.Remote.Folder, "port": c.Remote.Port,
		"user": account.User.Reveal(), "password": account.Password.Reveal(), "headers": headerList(account),
	})
	if err != nil {
		return 0, err
	}
	var tail proc.Tail
	cmd.Stdout = io.MultiWriter(&tail, c.Log)
	cmd.Stderr = cmd.Stdout
	took, err := proc.Run(ctx, cmd)
	if err != nil {
		return took, &Failure{err, tail.String(), tail.Explain(err).Error()}
	}
	return took, nil
}

// A Failure is a sync that the tool did not finish, with its last output.
type Failure struct {
	Cause   error // the exit status, or why the tool was stopped
	Output  string
	message string
}

func (f *Failure) Error() string { return f.message }
func (f *Failure) Unwrap() error { return f.Cause }

// headerList writes names and values in turn, as one line of CSV.
func headerList(account dav.Credentials) string {
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(account.Headers)) {
		fields = append(fields, name, account.Headers[name].Reveal())
	}
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{fields}) // a strings.Builder cannot fail
	return strings.TrimSuffix(line.String(), "\n")
}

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
