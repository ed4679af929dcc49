package filesync

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/suite/filesync/obsidian"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

// An obsidianDriver runs a supported plugin through Obsidian's interface.
type obsidianDriver struct {
	plugin
	vaults map[vault.Side]*obsidian.Vault
	found  obsidian.Plugin
}

func (d *obsidianDriver) identify(ctx context.Context) (id Identity, err error) {
	if err := d.checkVaults(); err != nil {
		return id, err
	}
	id.Deviations = []string{"The benchmark started each daily sync itself, not sync-on-change."}
	d.vaults = map[vault.Side]*obsidian.Vault{}
	for _, side := range vault.Sides {
		others, err := d.connect(ctx, side)
		if err != nil {
			return id, err
		}
		if len(others) > 0 {
			deviation := fmt.Sprintf("The %s has other plugins installed: %s.", side, strings.Join(others, ", "))
			d.run.Progress.Logf("%s The report will list that as a deviation.", deviation)
			id.Deviations = append(id.Deviations, deviation)
		}
	}
	id.Name, id.Version, id.Backend = d.found.ID, d.found.Version, d.backend()
	id.Obsidian, err = d.vaults[vault.Original].Version(ctx)
	return id, err
}

// connect opens a vault, and returns the plugins that should not be in it.
func (d *obsidianDriver) connect(ctx context.Context, side vault.Side) (others []string, err error) {
	v, err := obsidian.Open(ctx, d.local.vaults[side], min(d.config.timeout(), 30*time.Second))
	if err != nil {
		return nil, err
	}
	found, others, err := v.Plugin(ctx, strings.TrimPrefix(d.config.Plugin, anyPlugin))
	if err == nil && side == vault.Replica && found != d.found {
		err = fmt.Errorf("the original has %s %s and the replica %s %s: install the same in both", d.found.ID, d.found.Version, found.ID, found.Version)
	}
	d.vaults[side], d.found = v, found
	return others, err
}

func (d *obsidianDriver) newRound(ctx context.Context, first bool) (*pair, error) {
	if d.vaults == nil { // the run is being resumed
		if id, err := d.identify(ctx); err != nil {
			return nil, err
		} else if !slices.Contains(d.run.Provenance.Programs, id.program()) {
			return nil, errors.New("the plugin has changed since the run began: start a new run")
		}
	}
	p, err := d.newPair(ctx, first)
	if err != nil {
		return nil, err
	}
	p.attach(d.vaults[vault.Original], d.sync)
	return p, nil
}

func (d *obsidianDriver) sync(ctx context.Context, side vault.Side, _ int) (time.Duration, error) {
	ctx, cancel := d.config.oneSync(ctx)
	defer cancel()
	if err := d.vaults[side].AwaitIndex(ctx); err != nil {
		return 0, err
	}
	return d.vaults[side].Sync(ctx, d.found.ID)
}
