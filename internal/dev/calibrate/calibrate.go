// Package calibrate tries compare, bisect and history with their default options on real
// engines whose slowdowns are known, and says how often they are right.
package calibrate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/sys/proc"
)

// A trial is several runs that test one claim.
type trial struct {
	name, claim string
	run         func(*session, context.Context) (outcome, error)
}

// An outcome is what a trial's runs gave, in a sentence, and whether that bears out its claim.
type outcome struct {
	text string
	met  bool
}

var trials = []trial{
	{"same", "different binaries that do the same work: 9 of 10 pass, and none regresses", (*session).sameWork},
	{"time", "the median pass takes no longer than " + firstRelease + "'s default", (*session).timeToPass},
	{"busy", "the same beside bursts of other work: none of 5 regresses", (*session).busyHost},
	{"planted", "10% in a fork, a read or a sandbox: 8 of 9 are found, sized and explained", (*session).plantedSlowdowns},
	{"background", "work put off until after a read is not called faster, and CPU time shows it", (*session).backgroundWork},
	{"query", "one more query in a fork is named", (*session).extraQuery},
	{"indexes", "the log without its indexes regresses, and the scan is named", (*session).droppedIndexes},
	{"bisect", "10% at one of 16 commits is found", (*session).bisect},
	{"history", "of 8 tags, a 15% step at one is named, a creep of 2% at each is shown, and nothing else", (*session).history},
}

// A session is what the trials share.
type session struct {
	binary string // argonbench, built from this checkout
	repo   repo
	// results keeps every run's bundle and output.
	results string
	out     io.Writer
	// passes and firstReleaseRuns are the times of whole commands, which were run in turns.
	passes, firstReleaseRuns []time.Duration
}

// Run runs the trials in the comma-separated list, or all. It prints each run as it ends, and
// then a Markdown table. A missed claim is a figure to report, not an error.
func Run(ctx context.Context, binary, only string, out io.Writer) (err error) {
	chosen, err := choose(only)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "argonbench-calibrate-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	s := &session{binary: binary, out: out, results: filepath.Join("results", "calibration-"+time.Now().UTC().Format("20060102-150405"))}
	if s.repo, err = newRepo(ctx, filepath.Join(scratch, "engine")); err != nil {
		return err
	}
	if err := os.MkdirAll(s.results, 0o755); err != nil {
		return err
	}
	var rows strings.Builder
	for _, t := range chosen {
		o, err := t.run(s, ctx)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		fmt.Fprintf(&rows, "| %s | %s | %s |\n", t.claim, o.text, map[bool]string{true: "met", false: "MISSED"}[o.met])
	}
	_, err = fmt.Fprintf(out, "\n| Claim | Measured | |\n|---|---|---|\n%s\nEvery run is in %s\n", &rows, s.results)
	return err
}

func choose(only string) (chosen []trial, err error) {
	if only == "" {
		return trials, nil
	}
	for name := range strings.SplitSeq(only, ",") {
		i := slices.IndexFunc(trials, func(t trial) bool { return t.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no trial %q", name)
		}
		chosen = append(chosen, trials[i])
	}
	return chosen, nil
}

// command runs one of binary's commands as a user would, and reads one JSON file of its results.
func command[Result any](ctx context.Context, s *session, name, file, binary string, args ...string) (result Result, took time.Duration, err error) {
	dir := filepath.Join(s.results, name)
	output, err := os.Create(dir + ".log")
	if err != nil {
		return result, 0, err
	}
	defer output.Close()
	cmd := exec.Command(binary, append(args, "-results", dir)...)
	cmd.Stdout, cmd.Stderr = output, output
	began := time.Now()
	// A verdict is an exit code too, so it is the file that says whether the run ended.
	_, exit := proc.Run(ctx, cmd)
	took = time.Since(began)
	data, err := os.ReadFile(filepath.Join(dir, file))
	if err != nil {
		return result, 0, fmt.Errorf("see %s: %w", output.Name(), errors.Join(exit, err))
	}
	return result, took, json.Unmarshal(data, &result)
}
