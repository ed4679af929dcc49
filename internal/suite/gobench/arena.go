package gobench

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"
	"golang.org/x/sync/errgroup"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/compare"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/host"
)

// Kind is the comparison's entry in the wiring.
var Kind = compare.NewKind(bundle.GoBenchmarks, open)

// An arena measures a Contest in one run.
type arena struct {
	run     *suite.Run
	contest *Contest
	sides   map[bundle.Side]*side
}

type samples = map[string][]float64

// A Record is one side's part of a block.
type Record struct {
	// Layout is the seed of the order of functions, as the linker's -randlayout takes it.
	Layout  int64       `json:"layout"`
	Samples samples     `json:"samples"`
	Noise   *host.Noise `json:"noise,omitempty"`
}

// Trial implements compare.Record.
func (r Record) Trial() compare.Trial { return compare.Trial{Samples: r.Samples, Noise: r.Noise} }

func open(run *suite.Run, contest *Contest) (compare.Arena[Record], error) {
	contest.Survey, contest.metrics = Survey{}, nil // a reproduction makes its own
	a := &arena{run: run, contest: contest, sides: map[bundle.Side]*side{}}
	return compare.Arena[Record]{
		Suite:   suite.Suite{Timeout: contest.Timeout, Target: contest.target, Seed: a.openSides},
		Prepare: a.prepare, Block: a.block, Count: a.count, Profile: a.profile, ProfilesAllocations: true,
	}, nil
}

func (a *arena) openSides(ctx context.Context) (err error) {
	for _, which := range compare.Sides {
		a.sides[which], err = openSide(ctx, a.run, a.contest.Config, which)
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *arena) prepare() ([]suite.Cell, error) {
	survey := suite.Cell{
		ID: "survey", Title: "finding the benchmarks", Estimate: time.Second,
		Measure: func(ctx context.Context) (any, error) { return a.survey(ctx) },
	}
	_, err := a.run.Load(suite.CellKey(survey.ID), &a.contest.Survey)
	return []suite.Cell{survey}, err
}

// having returns the benchmarks that report any of the metrics.
func (c *Contest) having(metrics ...string) []Benchmark {
	return slices.DeleteFunc(slices.Clone(c.Benchmarks), func(b Benchmark) bool {
		return !slices.ContainsFunc(b.Units, func(unit string) bool { return slices.Contains(metrics, b.metricName(unit)) })
	})
}

// block links both sides anew. Where a function lies in a binary can move its time by several
// percent, and no number of runs of one binary would average that out.
func (a *arena) block(ctx context.Context, request compare.Request, turns *compare.Turns) (base, subject Record, err error) {
	benchmarks := a.contest.having(request.Only...)
	base = Record{Layout: layout(turns, bundle.Base), Samples: samples{}}
	subject = Record{Layout: layout(turns, bundle.Subject), Samples: samples{}}
	taken := map[bundle.Side]samples{bundle.Base: base.Samples, bundle.Subject: subject.Samples}
	if err := a.link(ctx, benchmarks, turns); err != nil {
		return base, subject, err
	}
	stopWatching := host.WatchChildren(ctx)
	defer func() { subject.Noise = new(stopWatching()) }() // it covers both sides' turns
	for _, b := range benchmarks {
		a.run.Progress.Statusf("%s: %s", request.Slot, b.name())
		for range b.turns() {
			err := turns.Take(b.name(), func(which bundle.Side) error { return a.sides[which].sample(ctx, b, taken[which]) })
			if err != nil {
				return base, subject, err
			}
		}
	}
	return base, subject, nil
}

// layout returns a side's seed for the linker. It is never 0, and JavaScript can read it from JSON.
func layout(turns *compare.Turns, which bundle.Side) int64 {
	return int64(turns.Seed>>33) + 1 + int64(slices.Index(compare.Sides, which))
}

// link links the benchmarks' packages on all cores, since nothing is being timed.
func (a *arena) link(ctx context.Context, benchmarks []Benchmark, turns *compare.Turns) error {
	sameFolder := func(a, b Benchmark) bool { return a.Folder == b.Folder }
	linking, ctx := errgroup.WithContext(ctx)
	linking.SetLimit(runtime.GOMAXPROCS(0))
	for _, b := range slices.CompactFunc(slices.Clone(benchmarks), sameFolder) { // they are sorted by folder
		for which, s := range a.sides {
			linking.Go(func() error { return s.link(ctx, b.Folder, layout(turns, which)) })
		}
	}
	return linking.Wait()
}

// sample adds one turn's values to a side's samples.
func (s *side) sample(ctx context.Context, b Benchmark, to samples) error {
	r, err := s.turn(ctx, b, b.flags()...)
	if err != nil {
		return err
	}
	for _, unit := range b.recorded() {
		value, reported := r.values[unit]
		if !reported || value < 0 {
			return fmt.Errorf("%s, at %s, no longer reports %s as a number from 0 up", b.name(), s.source.Revision(), unit)
		}
		to[b.metricName(unit)] = append(to[b.metricName(unit)], value)
	}
	return nil
}

// count hands on what the survey has counted.
func (a *arena) count(_ context.Context, which bundle.Side, _ compare.Case, metrics []string) (work []bundle.Work, _ error) {
	for _, b := range a.contest.having(metrics...) {
		usage := bundle.Usage{Allocations: b.Allocations.Subject, AllocatedBytes: b.Bytes.Subject}
		if which == bundle.Base {
			usage = bundle.Usage{Allocations: b.Allocations.Base, AllocatedBytes: b.Bytes.Base}
		}
		if slices.Contains(b.Units, timeUnit) {
			work = append(work, bundle.Work{Metric: b.name(), Varies: !b.Allocations.Repeats, Usage: &usage})
		}
	}
	return work, nil
}

// profileFlags returns the iterations and the flags of a profile of CPU time, or else of a count. The last flag takes the file.
func (b Benchmark) profileFlags(count bundle.Count) (iterations int, flags []string) {
	if count == "" {
		return min(b.Iterations*max(1, int(time.Second/b.Took)), mostIterations), []string{"-test.cpuprofile"} // about a second
	}
	// To record an allocation takes far longer than to make it, so a heavy benchmark's are sampled.
	const mostRecorded = 1_000_000
	bytesForEach := 1 + b.Bytes.Subject*int64(b.Iterations)/mostRecorded
	return b.Iterations, []string{fmt.Sprint("-test.memprofilerate=", bytesForEach), "-test.memprofile"}
}

// profile has each side run the same number of iterations.
func (a *arena) profile(ctx context.Context, pair compare.Pair, turns *compare.Turns) (*compare.Profiles, error) {
	benchmarks := a.contest.having(pair.Metric)[:1]
	if pair.Metric != benchmarks[0].name() {
		return nil, nil // CPU time does not explain another unit
	}
	if err := a.link(ctx, benchmarks, turns); err != nil {
		return nil, err
	}
	b, taken := benchmarks[0], map[bundle.Side]*profile.Profile{}
	iterations, flags := b.profileFlags(pair.Count)
	err := turns.Take(pair.Metric, func(which bundle.Side) (err error) {
		taken[which], err = a.sides[which].profile(ctx, b, iterations, flags...)
		return err
	})
	if err != nil && pair.Count != "" {
		return nil, context.Cause(ctx) // recording a costly set-up may outlast -patience, which must not cost the verdict
	}
	if err != nil {
		return nil, err
	}
	module := a.sides[bundle.Subject].source.Module
	rename(taken[bundle.Base], a.sides[bundle.Base].source.Module, module)
	rename(taken[bundle.Subject], module, module)
	own := func(function string) bool { return inModule(function, module) }
	return &compare.Profiles{Base: taken[bundle.Base], Subject: taken[bundle.Subject], Calls: iterations, Count: pair.Count, Own: own}, nil
}

// rename gives a module's functions another module's path, so that a new major version's are not all new.
func rename(p *profile.Profile, from, to string) {
	for _, f := range p.Function {
		f.Name = strings.ReplaceAll(f.Name, "%2e", ".") // the linker's way to write a dot in a package's name
		if inModule(f.Name, from) {
			f.Name = to + strings.TrimPrefix(f.Name, from)
		}
	}
}

func inModule(function, module string) bool {
	rest, found := strings.CutPrefix(function, module)
	return found && (strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, "_test."))
}
