package filesync

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/suite/filesync/tool"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

// sampleSize is how many problems are kept of a validation that is not the last.
const sampleSize = 3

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
	r.pair.remote.traffic() // what the starts asked for belongs to no step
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
	for _, side := range vault.Sides {
		step := Step{Case: n, Side: side}
		r.run.Progress.Statusf("%s: %s", r.name, step.title())
		if err := r.measureStep(ctx, &step); err != nil {
			return fmt.Errorf("%s: %w", step.title(), err)
		}
		r.round.Steps = append(r.round.Steps, step)
	}
	return nil
}

// edit applies a step's case. If it fails because the tool has damaged the
// original, that is part of the result.
func (r *routine) edit(ctx context.Context, step *Step) error {
	err := r.config.profile().Cases()[step.Case-1].Run(ctx, r.pair.devices[vault.Original])
	if damaged := r.round.Steps[2*(step.Case-1)].Errors.Strict > 0; err != nil && damaged && ctx.Err() == nil {
		step.EditError = r.run.Scrubber.Portable(err.Error())
		return nil
	}
	return err
}

func (r *routine) measureStep(ctx context.Context, step *Step) error {
	turn := tool.Turn{Case: step.Case}
	if step.Case > 0 && step.Side == vault.Original {
		turn.Edit = func(ctx context.Context) error { return r.edit(ctx, step) }
	}
	took, err := r.pair.devices[step.Side].Sync(ctx, turn)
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
