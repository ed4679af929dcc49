package workflow

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/engine"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/host"
)

// A trial is one cell being measured.
type trial struct {
	Scenario
	config   Config
	run      *suite.Run
	engine   *engine.Process
	metadata string
	log      engine.Log
	// main is the imported branch, and parent the one that the workload forks and reads.
	main, parent string
	times        map[string][]time.Duration // by metric and iteration
}

// Measure measures one cell, in a new process of the side's engine and on a
// new metadata database. The cell's source must have been seeded.
func Measure(ctx context.Context, run *suite.Run, side bundle.Side, config Config, cell Cell) (Scenario, error) {
	metadata, err := run.NewMetadata()
	if err != nil {
		return Scenario{}, err
	}
	output, err := run.Log(string(side))
	if err != nil {
		return Scenario{}, err
	}
	process, err := engine.Start(ctx, engine.Options{
		Binary: run.Adapter(side), URI: run.Mongo.URI, Metadata: metadata.Name, Log: output, Patience: cell.patience(),
	})
	if err != nil {
		return Scenario{}, err
	}
	t := &trial{
		Scenario: Scenario{Cell: cell, Environment: &run.Environment, Storage: Storage{Checkpointed: run.Mongo.Private()}},
		config:   config, run: run, engine: process, metadata: metadata.Name,
		log:   engine.OpenLog(run.Mongo.Client, metadata.Name),
		times: map[string][]time.Duration{},
	}
	stopWatching := host.Watch(ctx, process.PID(), run.Mongo.PIDs(ctx))
	err = t.runPhases(ctx)
	t.Noise = new(stopWatching())
	process.Kill()
	if err != nil {
		return Scenario{}, err
	}
	return t.Scenario, run.Drop(ctx, metadata)
}

func (t *trial) runPhases(ctx context.Context) error {
	for _, metric := range Metrics {
		t.times[metric.Name] = make([]time.Duration, metric.Samples(t.config, t.Cell))
	}
	for _, phase := range []struct {
		name string
		run  func(context.Context) error
	}{
		{"import", t.importSource},
		{"forks", t.forks},
		{"head reads", t.headReads},
		{"historical reads", t.historicalReads},
		{"sandboxes", t.sandboxes},
		{"divergence", t.divergence},
	} {
		t.run.Progress.Statusf("%s: %s", t.Cell, phase.name)
		if err := phase.run(ctx); err != nil {
			return fmt.Errorf("%s: %w", phase.name, err)
		}
	}
	for _, metric := range Metrics {
		for i, took := range t.times[metric.Name] {
			t.Samples = append(t.Samples, Sample{metric.Name, i, stats.Milliseconds(took)})
		}
	}
	t.Summaries = t.summarize()
	return nil
}

// share runs iterations first to end-1 as a closed loop: each worker takes the
// next one when its last has ended.
func (t *trial) share(ctx context.Context, first, end int, do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	take := func() int { return first + int(next.Add(1)) - 1 }
	for range t.Workers {
		group.Go(func() error {
			for i := take(); i < end; i = take() {
				if err := do(ctx, i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func (t *trial) importSource(ctx context.Context) (err error) {
	if t.main, t.times[Import][0], err = t.engine.Import(ctx, t.run.Source(t.Documents).Name); err != nil {
		return err
	}
	if t.ImportHeadLSN, t.SnapshotsAfterImport, err = t.engine.Describe(ctx, t.main); err != nil {
		return err
	}
	if t.ImportHeadLSN < int64(t.Documents) {
		return missed("the head LSN after import", fmt.Sprint("at least ", t.Documents), t.ImportHeadLSN)
	}
	t.parent = t.main
	for level := range t.Depth {
		if t.parent, _, err = t.engine.Fork(ctx, t.parent, fmt.Sprint("ancestor-", level)); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) forks(ctx context.Context) error {
	if err := t.observe(ctx, &t.Storage.BeforeForks); err != nil {
		return err
	}
	branches := make([]string, t.config.MetadataSamples)
	err := t.share(ctx, 0, len(branches), func(ctx context.Context, i int) (err error) {
		branches[i], t.times[Fork][i], err = t.engine.Fork(ctx, t.parent, fmt.Sprint("fork-", i))
		return err
	})
	if err != nil {
		return err
	}
	if stored, err := t.log.CountBranches(ctx, branches); err != nil {
		return err
	} else if stored != len(branches) {
		return missed("distinct stored forks", len(branches), stored)
	}
	return t.observe(ctx, &t.Storage.AfterForks)
}

// observe records the metadata database's size.
func (t *trial) observe(ctx context.Context, size *mongodb.Size) error {
	sizes, err := t.run.Mongo.Sizes(ctx, t.metadata)
	if err == nil {
		*size = sizes[0]
	}
	return err
}

// missed is the error of a gate.
func missed(what string, expected, found any) error {
	return fmt.Errorf("gate missed: %s: expected %v, found %v", what, expected, found)
}
