package journey

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/compare"
	"github.com/argonbench/argonbench/internal/engine/argon"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/host"
)

// CompareKind is the entry in the wiring for a comparison of two commands.
var CompareKind = compare.NewKind("journey-compare", openArena)

// An arena has a deployment for each side, so that each mongod's CPU time is one side's.
type arena struct {
	*Contest
	run    *suite.Run
	second *mongodb.Deployment
}

func openArena(run *suite.Run, c *Contest) (compare.Arena[compare.Trial], error) {
	a := &arena{Contest: c, run: run}
	needs := c.needs()
	return compare.Arena[compare.Trial]{
		Suite: suite.Suite{
			Timeout: c.Timeout, Members: 1, Needs: suite.Needs{Disk: 2 * needs.Disk, Memory: 2 * needs.Memory},
			Target: commandTarget, Build: a.admit, Provision: a.provision, Seed: a.seed,
		},
		Prepare: a.findLacking, Count: a.count,
		Block: func(ctx context.Context, request compare.Request, turns *compare.Turns) (base, subject compare.Trial, err error) {
			err = run.While(ctx, a.second, func(ctx context.Context) (err error) {
				if err := run.MakeRoom(ctx, a.second); err != nil {
					return err
				}
				base, subject, err = a.block(ctx, request, turns)
				return err
			})
			return base, subject, err
		},
		Estimate: func(in compare.Case) time.Duration { return c.estimate(caseOf(in)) },
	}, c.prepare(run, a.side(bundle.Base), a.side(bundle.Subject))
}

func (a *arena) side(name bundle.Side) side { return side{a.run, a.Config, name, a.Lacking} }

func (a *arena) admit(ctx context.Context) error {
	for _, name := range compare.Sides {
		if err := a.side(name).admit(ctx, argon.Release{}); err != nil {
			return err
		}
	}
	return nil
}

func (a *arena) provision(ctx context.Context) (err error) {
	if err := errors.Join(a.side(bundle.Base).recheck(), a.side(bundle.Subject).recheck()); err != nil {
		return err
	}
	a.second, err = a.run.Mongo.StartCompanion(ctx)
	return err
}

// seed gives both deployments every source. The second starts empty in each process.
func (a *arena) seed(ctx context.Context) error {
	if err := a.side(bundle.Subject).seed(ctx); err != nil {
		return err
	}
	for _, size := range a.Sizes {
		data, err := a.run.Data.Dataset(ctx, size)
		if err != nil {
			return err
		}
		if err := data.Seed(ctx, a.second.Client.Database(a.run.Source(size).Name)); err != nil {
			return err
		}
	}
	return nil
}

func (a *arena) findLacking() ([]suite.Cell, error) {
	base, baseErr := a.side(bundle.Base).manual()
	subject, subjectErr := a.side(bundle.Subject).manual()
	if base != nil && subject != nil {
		a.Lacking = slices.DeleteFunc(slices.Clone(allCommands), func(command string) bool { return base[command] != "" && subject[command] != "" })
	}
	return nil, errors.Join(baseErr, subjectErr)
}

// block has the deployments change sides each time, so that no difference between them is taken for the commands'.
func (a *arena) block(ctx context.Context, request compare.Request, turns *compare.Turns) (base, subject compare.Trial, err error) {
	deployments := []*mongodb.Deployment{a.run.Mongo, a.second}
	if request.Number%2 == 0 {
		slices.Reverse(deployments)
	}
	stopWatching := host.WatchChildren(ctx, append(a.run.Mongo.PIDs(ctx), a.second.PIDs(ctx)...)...)
	samples := map[bundle.Side]Samples{bundle.Base: {}, bundle.Subject: {}}
	err = turns.Play(func(name bundle.Side, wait func(string) bool) error {
		place := slices.Index(compare.Sides, name)
		record := &recorder{mongo: deployments[place], wanted: stepsOf(request.Only), samples: samples[name]}
		record.announce = func(ctx context.Context, step string) error {
			if !wait(step + wallTime) {
				return compare.ErrOtherSide
			}
			a.run.Progress.Statusf("%s: %s", request.Status(), step)
			return deployments[1-place].AwaitIdle(ctx, longestSettling)
		}
		if _, err := (side{a.run, a.tripFor(request), name, a.Lacking}).travel(ctx, caseOf(request.Case), record); err != nil {
			return fmt.Errorf("%s: %w", subjectOf(&a.run.Provenance, name), err)
		}
		return nil
	})
	noise := stopWatching()
	return compare.Trial{Samples: samples[bundle.Base], Noise: &noise}, compare.Trial{Samples: samples[bundle.Subject], Noise: &noise}, err
}

func (a *arena) count(ctx context.Context, name bundle.Side, in compare.Case, metrics []string) ([]bundle.Work, error) {
	if in.Documents > largestCounted {
		return nil, nil
	}
	record, err := a.side(name).count(ctx, caseOf(in), a.run.Mongo, stepsOf(metrics))
	for i := range record.work {
		record.work[i].Case = in.Key()
	}
	return record.work, err
}
