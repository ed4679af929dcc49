package host

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/argonbench/argonbench/internal/suite/filesync/tool"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

// A device is the plugin in one vault. It stays loaded from one sync to the next.
type device struct {
	launcher *Launcher
	setup    tool.Setup

	mu      sync.Mutex // a process takes one request at a time
	process *process
}

// open loads the plugin, and brings it to where it would be once the app has started.
func (d *device) open(ctx context.Context, first bool) error {
	p, _, err := d.launcher.load(ctx, d.setup, first)
	if err != nil {
		return err
	}
	if first && d.launcher.recipe.Installs {
		err = p.call(ctx, request{Op: "install"}, nil)
	}
	if err == nil {
		err = p.call(ctx, request{Op: "open"}, nil)
	}
	if err != nil {
		p.Kill()
		return err
	}
	d.process = p
	return nil
}

// use runs a job on the process, which it starts again if it has been killed.
func (d *device) use(ctx context.Context, job func(*process) error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.process.ended() {
		if err := d.process.stop(); err != nil {
			return err
		}
		if err := d.open(ctx, false); err != nil {
			return err
		}
	}
	return job(d.process)
}

// Apply implements vault.Editor. The edit goes through the vault's API, and raises its events.
func (d *device) Apply(ctx context.Context, op vault.Op) error {
	req := request{Op: "edit", Edit: &edit{string(op.Kind), op.Path, op.To, op.Text}}
	return d.use(ctx, func(p *process) error {
		err := p.call(ctx, req, nil)
		if failure, ok := errors.AsType[*tool.Failure](err); ok && !p.ended() {
			return failure.Cause // the edit failed, not the plugin
		}
		return err
	})
}

// Sync implements tool.Device.
func (d *device) Sync(ctx context.Context, turn tool.Turn) (took time.Duration, err error) {
	timed := request{Op: "sync"}
	if turn.Edit != nil && d.setup.OnChange && d.launcher.recipe.SyncsOnChange {
		timed.Op = "await-own-syncs"
		err = d.use(ctx, func(p *process) error { return p.call(ctx, request{Op: "watch"}, nil) })
	}
	if err == nil {
		err = turn.MakeEdit(ctx)
	}
	if err != nil {
		return 0, err
	}
	err = d.use(ctx, func(p *process) (err error) {
		took, err = p.timed(ctx, timed)
		return err
	})
	return took, err
}

// Close implements tool.Device. It reports a fault that came after the last sync.
func (d *device) Close() error { return d.process.stop() }
