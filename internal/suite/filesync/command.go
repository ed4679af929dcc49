package filesync

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/suite/filesync/synctool"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

// A commandDriver runs a tool from its definition, on vaults of the run's own.
type commandDriver struct {
	*benchmark
	definition synctool.Definition
	tool       *synctool.Tool
	sha256     string
}

// separators are what a tool may replace when it names a file after a path, as
// rclone does its lock.
var separators = regexp.MustCompile(`[\s\\/:?*]`)

func (d *commandDriver) find(ctx context.Context) (err error) {
	for _, dir := range []string{d.run.Work(), resolved(d.run.Work())} {
		d.run.Scrubber.Label(dir, "<work>")
		d.run.Scrubber.Label(separators.ReplaceAllString(dir[1:], "_"), "<work>")
	}
	if d.tool, err = synctool.Find(ctx, d.definition, d.run.Progress.Logf); err == nil {
		d.sha256, err = d.tool.SHA256()
	}
	return err
}

func (d *commandDriver) identify(ctx context.Context) (Identity, error) {
	if err := d.find(ctx); err != nil {
		return Identity{}, err
	}
	version, _, err := d.runVersion(ctx)
	return Identity{Name: d.tool.Name, Version: version, SHA256: d.sha256, Backend: d.tool.Backend(), Deviations: d.tool.Deviations}, err
}

func (d *commandDriver) runVersion(ctx context.Context) (string, time.Duration, error) {
	ctx, cancel := within(ctx, min(d.config.timeout(), time.Minute))
	defer cancel()
	return d.tool.RunVersion(ctx, d.run.Work("version"))
}

func (d *commandDriver) startup(ctx context.Context) (ms []float64, err error) {
	for range startupCount {
		_, took, err := d.runVersion(ctx)
		if err != nil {
			return nil, err
		}
		ms = append(ms, stats.Milliseconds(took))
	}
	return ms, nil
}

// seed writes the first round's original. Later rounds write their own, to
// keep one vault on the disk at a time.
func (b *benchmark) seed(ctx context.Context) error {
	if b.config.Plugin != "" {
		return nil // a user's vaults are cleared only as a round begins
	}
	tree := b.config.profile().After(0)
	b.run.Progress.Logf("seed      the %s vault: %s, %s", b.config.Profile, page.Plural(len(tree.Files), "file"), page.Bytes(tree.Bytes()))
	return b.writeSeed(ctx)
}

// writeSeed names the vault only once it is whole. A resumed run would
// otherwise count the files that were never written against the tool.
func (b *benchmark) writeSeed(ctx context.Context) error {
	seed, partial := b.run.Work("seed"), b.run.Work("seed.partial")
	if err := errors.Join(os.RemoveAll(seed), os.RemoveAll(partial), os.RemoveAll(b.run.Work("pair")), os.Mkdir(partial, 0o755)); err != nil {
		return err
	}
	if err := b.config.profile().After(0).Write(ctx, partial); err != nil {
		return err
	}
	return os.Rename(partial, seed)
}

func (d *commandDriver) newRound(ctx context.Context, _ bool) (*pair, error) {
	seed := d.run.Work("seed")
	if _, err := os.Stat(seed); err != nil {
		if err := d.writeSeed(ctx); err != nil {
			return nil, err
		}
	}
	p, err := d.newPair(ctx, route{shape: d.config.Network})
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.Remove(p.dirs[vault.Original]), os.Rename(seed, p.dirs[vault.Original])); err != nil {
		return nil, errors.Join(err, p.close())
	}
	return p, nil
}

// newPair returns two empty vaults, each with state of its own, and an empty remote.
func (d *commandDriver) newPair(ctx context.Context, way route) (*pair, error) {
	p := &pair{scratch: d.run.Work("pair"), dirs: map[vault.Side]string{}}
	log, err := d.run.Log(strings.ReplaceAll(d.definition.Name, " ", "-"))
	if err := errors.Join(err, d.checkUnchanged(ctx), os.RemoveAll(p.scratch)); err != nil { // a killed run leaves its pair
		return nil, err
	}
	for _, side := range vault.Sides {
		p.dirs[side] = filepath.Join(p.scratch, string(side))
		if err := os.MkdirAll(p.dirs[side], 0o755); err != nil {
			return nil, err
		}
	}
	if p.remote, err = d.newRemote(ctx, p.scratch, way, log); err != nil {
		return nil, err
	}
	clients := map[vault.Side]*synctool.Client{}
	for side, dir := range p.dirs {
		clients[side] = &synctool.Client{Tool: d.tool, Side: side, Vault: dir, Scratch: dir + "-tool", Remote: p.remote.Remote, Log: log}
	}
	p.editor = vault.Disk(p.dirs[vault.Original])
	p.sync = func(ctx context.Context, side vault.Side, _ int) (time.Duration, error) {
		ctx, cancel := d.config.oneSync(ctx)
		defer cancel()
		return clients[side].Sync(ctx)
	}
	return p, nil
}

// checkUnchanged keeps a resumed run from mixing two versions of a tool.
func (d *commandDriver) checkUnchanged(ctx context.Context) error {
	if d.tool != nil {
		return nil
	}
	if err := d.find(ctx); err != nil {
		return err
	}
	if !slices.ContainsFunc(d.run.Provenance.Programs, func(p bundle.Program) bool { return p.Name == d.tool.Name && p.SHA256 == d.sha256 }) {
		return fmt.Errorf("the program of %s has changed since the run began: put the old one back, or start a new run", d.tool.Name)
	}
	return nil
}

func (d *commandDriver) newRemote(ctx context.Context, scratch string, way route, log io.Writer) (*remote, error) {
	switch {
	case d.config.Remote == AtURL:
		return d.newRealRemote(ctx)
	case d.tool.Backend() == synctool.WebDAV:
		return newBuiltInRemote(scratch, way)
	case d.tool.Backend() == synctool.Hub:
		ctx, cancel := within(ctx, min(d.config.timeout(), time.Minute))
		defer cancel()
		return newHubRemote(ctx, d.tool, scratch, way.shape, log)
	default:
		return newFolderRemote(scratch)
	}
}
