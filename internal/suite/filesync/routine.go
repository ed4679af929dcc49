package filesync

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

// sampleSize is how many problems are kept of a validation that is not the last.
const sampleSize = 3

// A pair is two vaults and their remote, with a tool set up to sync them.
type pair struct {
	dirs   map[vault.Side]string
	editor vault.Editor // of the original
	remote *remote
	// sync syncs one vault, after daily case n.
	sync func(ctx context.Context, side vault.Side, n int) (time.Duration, error)
	// scratch is removed with the pair. It never holds a user's vault.
	scratch string
}

func (p *pair) close() error { return errors.Join(p.remote.close(), os.RemoveAll(p.scratch)) }

// A routine is a round being measured.
type routine struct {
	*benchmark
	pair  *pair
	name  string
	round Round
}

func (b *benchmark) measureRound(ctx context.Context, d driver, name string, first bool) (_ Round, err error) {
	r := routine{benchmark: b, name: name}
	b.run.Progress.Statusf("%s: making the vaults", name)
	if r.pair, err = d.newRound(ctx, first); err != nil {
		return Round{}, err
	}
	defer func() { err = errors.Join(err, r.pair.close()) }()
	if r.round.StartupMS, err = d.startup(ctx); err != nil {
		return Round{}, err
	}
	for n := range vault.CaseCount + 1 {
		if err := r.measureCase(ctx, n); err != nil {
			return Round{}, err
		}
	}
	r.round.Problems = map[vault.Side][]vault.Problem{}
	for _, side := range vault.Sides {
		if r.round.Problems[side], err = r.validate(ctx, side, vault.CaseCount); err != nil {
			return Round{}, err
		}
	}
	r.round.Figures = r.round.figures()
	return r.round, nil
}

// measureCase applies daily case n, if it is not 0, and syncs both vaults.
func (r *routine) measureCase(ctx context.Context, n int) error {
	editError, err := r.edit(ctx, n)
	if err != nil {
		return fmt.Errorf("case %d: %w", n, err)
	}
	for _, side := range vault.Sides {
		step := Step{Case: n, Side: side, EditError: editError}
		r.run.Progress.Statusf("%s: %s", r.name, step.title())
		if err := r.measureStep(ctx, &step); err != nil {
			return fmt.Errorf("%s: %w", step.title(), err)
		}
		r.round.Steps, editError = append(r.round.Steps, step), ""
	}
	return nil
}

// edit applies a case. If it fails because the tool has damaged the original,
// that is part of the result, and comes back as text.
func (r *routine) edit(ctx context.Context, n int) (excused string, err error) {
	if n == 0 {
		return "", nil
	}
	err = r.config.profile().Cases()[n-1].Run(ctx, r.pair.editor)
	if damaged := r.round.Steps[2*(n-1)].Errors.Strict > 0; err != nil && damaged && ctx.Err() == nil {
		return r.run.Scrubber.Portable(err.Error()), nil
	}
	return "", err
}

func (r *routine) measureStep(ctx context.Context, step *Step) error {
	took, err := r.pair.sync(ctx, step.Side, step.Case)
	if err != nil {
		return err
	}
	step.MS, step.Traffic = stats.Milliseconds(took), r.pair.remote.traffic()
	problems, err := r.validate(ctx, step.Side, step.Case)
	step.Errors, step.Sample = vault.CountOf(problems), problems[:min(len(problems), sampleSize)]
	return err
}

func (r *routine) validate(ctx context.Context, side vault.Side, after int) ([]vault.Problem, error) {
	dir := r.pair.dirs[side]
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the tool removed the %s's own folder", side)
	}
	problems, err := r.config.profile().After(after).Validate(ctx, dir)
	for i, p := range problems {
		problems[i].Path = r.run.Scrubber.Portable(p.Path) // a tool may name a file after a path or an account
	}
	return problems, err
}

func (s Step) title() string {
	switch {
	case s.Case > 0:
		return fmt.Sprintf("daily case %d of %d, the %s", s.Case, vault.CaseCount, s.Side)
	case s.Side == vault.Original:
		return "upload"
	default:
		return "download"
	}
}
