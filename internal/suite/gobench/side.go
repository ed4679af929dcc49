package gobench

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/source/gobuild"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/proc"
)

// A side is one revision's frozen tree, in which test binaries are linked and run.
type side struct {
	config  Config
	source  *bundle.Engine
	module  gobuild.Go
	scratch string
	env     []string
}

// openSide unpacks a side afresh, since benchmarks may have written to an earlier copy.
func openSide(ctx context.Context, run *suite.Run, config Config, which bundle.Side) (s *side, err error) {
	// The names are equally long, so that the two sides' processes start with equally much in memory.
	s = &side{config: config, scratch: run.Work("bench", map[bundle.Side]string{bundle.Base: "old", bundle.Subject: "new"}[which])}
	s.source, _ = run.Provenance.Of(which)
	if err := os.RemoveAll(s.scratch); err != nil {
		return nil, err
	}
	home := filepath.Join(s.scratch, "home")
	s.module, err = run.Unpack(ctx, which, filepath.Join(s.scratch, "tree"), home)
	if err != nil {
		return nil, err
	}
	s.env, err = config.environment(home)
	return s, err
}

// environment returns all the variables that a benchmark gets.
func (c Config) environment(home string) ([]string, error) {
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home, fmt.Sprint("GOMAXPROCS=", runtime.GOMAXPROCS(0))}
	for _, variable := range c.Env {
		if !strings.Contains(variable, "=") {
			value, isSet := os.LookupEnv(variable)
			if !isSet {
				return nil, fmt.Errorf("-env names %s, which is not set", variable)
			}
			variable += "=" + value
		}
		env = append(env, variable)
	}
	return env, nil
}

func (s *side) binary(folder string) string { return filepath.Join(s.scratch, "bin", folder, "_.test") }

// link gives a package's binary the order of functions that the seed picks.
func (s *side) link(ctx context.Context, folder string, seed int64) error {
	return s.module.BuildTest(ctx, "./"+folder, s.binary(folder), seed)
}

// execute runs the benchmarks of a package that match a pattern, in a new process.
// Each may take up to limit. It returns what they reported, and how long the process ran.
func (s *side) execute(ctx context.Context, folder, pattern string, limit time.Duration, flags ...string) (*transcript, time.Duration, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(limit, func() {
		cancel(fmt.Errorf("it did not end within %s; if it is only slow, raise -patience", limit.Round(time.Second)))
	})
	defer watchdog.Stop()
	output := newTranscript(func() { watchdog.Reset(limit) })

	cmd := exec.Command(s.binary(folder), "-test.run=^$", "-test.bench="+pattern, "-test.benchmem", "-test.v=test2json", "-test.paniconexit0", "-test.failfast")
	cmd.Args = append(cmd.Args, flags...)
	cmd.Dir = filepath.Join(s.module.Dir, folder)
	cmd.Env = append([]string{"PWD=" + cmd.Dir}, s.env...)
	cmd.Stdout, cmd.Stderr = output, output
	took, err := proc.Run(ctx, cmd)
	if err != nil {
		what := cmp.Or(output.failed, output.running, "the test binary")
		return nil, 0, output.explain(fmt.Errorf("%s failed in ./%s, at %s: %w", what, folder, s.source.Revision(), err))
	}
	return output, took, nil
}

// turn runs one benchmark, and returns its last result.
func (s *side) turn(ctx context.Context, b Benchmark, flags ...string) (reading, error) {
	limit := s.config.Patience + 2*mostUntimed*max(b.Span, b.Took)
	output, took, err := s.execute(ctx, b.Folder, exactly(b.Function), limit, flags...)
	if err != nil {
		return reading{}, err
	}
	r, reported := output.readings[b.Function]
	if !reported {
		return r, output.explain(fmt.Errorf("%s in ./%s, at %s, gave no result when it ran alone", b.Function, b.Folder, s.source.Revision()))
	}
	r.took = took
	return r, nil
}

// profile runs a benchmark with the flags that ask for one kind of profile. The last of them is given the file.
func (s *side) profile(ctx context.Context, b Benchmark, iterations int, flags ...string) (*profile.Profile, error) {
	file := filepath.Join(s.scratch, "profile")
	if _, err := s.turn(ctx, b, slices.Concat(flags, []string{file, times(iterations)})...); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return profile.ParseData(data)
}
