package mongodb

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/argonbench/argonbench/internal/sys/atomicfile"
	"github.com/argonbench/argonbench/internal/sys/install"
	"github.com/argonbench/argonbench/internal/sys/proc"
	"github.com/argonbench/argonbench/internal/sys/secret"
)

const (
	startDeadline = 90 * time.Second
	stopDeadline  = 2 * time.Minute
	// A port is free only when it is picked, and mongod takes a moment to bind it.
	portAttempts = 3
	// suspendedFile holds the members' ports while their data is cleanly shut down.
	suspendedFile = "suspended.json"
)

// Private describes a replica set to start on free loopback ports.
type Private struct {
	Binary  string
	Dir     string // for its data
	Members int
	Log     io.Writer
	Args    []string // for mongod, beside the usual ones
	// PrivateData keeps mongod's own words out of errors.
	PrivateData bool
}

type replicaSet struct {
	Private
	servers []*server
	// companion is a second deployment that lasts as long as this one runs, or nil.
	companion *Deployment
}

// Start starts the replica set on the data that Suspend left in Dir. If there
// is none, or it will not start, it starts an empty one: data that was not shut
// down cleanly could have wrong size statistics.
func (p Private) Start(ctx context.Context) (*Deployment, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startDeadline, fmt.Errorf("mongod was not ready within %s", startDeadline))
	defer cancel()
	var ports []int
	suspended := filepath.Join(p.Dir, suspendedFile)
	if data, err := os.ReadFile(suspended); err == nil && json.Unmarshal(data, &ports) == nil && os.Remove(suspended) == nil {
		if d, err := p.start(ctx, ports, false); err == nil {
			return d, nil
		}
	}
	for attempt := 1; ; attempt++ {
		if d, err := p.startEmpty(ctx); attempt == portAttempts || !errors.Is(err, errPortTaken) {
			return d, err
		}
	}
}

func (p Private) startEmpty(ctx context.Context) (*Deployment, error) {
	if err := os.RemoveAll(p.Dir); err != nil {
		return nil, err
	}
	ports := make([]int, p.Members)
	for i := range ports {
		var err error
		if ports[i], err = proc.FreePort(); err != nil {
			return nil, err
		}
	}
	return p.start(ctx, ports, true)
}

func (p Private) start(ctx context.Context, ports []int, isNew bool) (d *Deployment, err error) {
	fileLimit, err := shareFileLimit()
	if err != nil {
		return nil, err
	}
	set := &replicaSet{Private: p}
	defer func() {
		if err != nil {
			err = errors.Join(install.Mongod.ExplainDeath(err), set.discard())
		}
	}()
	var hosts []string
	for i, port := range ports {
		s, err := startServer(p, filepath.Join(p.Dir, strconv.Itoa(i)), port)
		if err != nil {
			return nil, err
		}
		set.servers, hosts = append(set.servers, s), append(hosts, address(port))
	}
	for _, s := range set.servers {
		if err := s.await(ctx, s.listening.seen.Load); err != nil {
			return nil, err
		}
	}
	if err := set.servers[0].lead(ctx, set.servers, isNew); err != nil {
		return nil, err
	}
	if d, err = Connect(ctx, secret.New("mongodb://"+strings.Join(hosts, ",")+"/?replicaSet="+setName)); err != nil {
		return nil, err
	}
	d.ID, d.private, d.MostDropped = PrivateID, set, min(mostDropped, fileLimit/2)
	return d, nil
}

// Suspend disconnects. A private deployment is shut down, and keeps its data
// for the next Start.
func (d *Deployment) Suspend() error {
	Disconnect(d.Client)
	if !d.Private() {
		return nil
	}
	if err := d.private.closeCompanion(); err != nil {
		return err
	}
	var ports []int
	for _, s := range d.private.servers {
		if !s.Stop(syscall.SIGTERM, stopDeadline) || s.Wait() != nil {
			return d.private.discard()
		}
		ports = append(ports, s.port)
	}
	return atomicfile.WriteJSON(filepath.Join(d.private.Dir, suspendedFile), ports)
}

// StartCompanion starts a second, empty deployment like this private one. Its data
// lies within this one's folder, and it is removed when this one is closed or suspended.
func (d *Deployment) StartCompanion(ctx context.Context) (_ *Deployment, err error) {
	like := d.private.Private
	like.Dir = filepath.Join(like.Dir, "companion")
	d.private.companion, err = like.Start(ctx)
	return d.private.companion, err
}

func (set *replicaSet) closeCompanion() error {
	companion := set.companion
	if companion == nil {
		return nil
	}
	set.companion = nil
	return companion.Close()
}

func (set *replicaSet) discard() error {
	err := set.closeCompanion()
	for _, s := range set.servers {
		s.Kill()
	}
	return errors.Join(err, os.RemoveAll(set.Dir))
}

func (set *replicaSet) pids() []int {
	var pids []int
	for _, s := range set.servers {
		pids = append(pids, s.PID())
	}
	return pids
}
