package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/bundle/render"
	"github.com/argonbench/argonbench/internal/bundle/verify"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/host"
	"github.com/argonbench/argonbench/pipeline"
)

// lastStage is where a whole run stops.
const lastStage = "archive"

// runOrResume runs the chain up to a stage and prints the summary: for the run
// that -resume names, or else for a new one of the plan that makePlan returns.
func (a *app) runOrResume(ctx context.Context, flags *runFlags, until string, makePlan func() (suite.Plan, error)) error {
	dir := flags.resume.value
	if dir != "" {
		if handedOver, err := a.resume(ctx, flags, until); err != nil || handedOver {
			return err
		}
		return a.summarize(dir)
	}
	plan, err := makePlan()
	if err != nil {
		return err
	}
	if dir = flags.results.value; dir == "" {
		dir = defaultResults()
	}
	if err := a.start(ctx, plan, dir, until); err != nil {
		return err
	}
	return a.summarize(dir)
}

func defaultResults() string {
	for at := time.Now().UTC(); ; at = at.Add(time.Second) {
		dir := filepath.Join("results", at.Format("20060102T150405Z"))
		if _, err := os.Lstat(dir); err != nil {
			return dir
		}
	}
}

// start runs a plan in a new directory, up to a stage.
func (a *app) start(ctx context.Context, plan suite.Plan, dir, until string) error {
	run, s, err := a.openSuite(plan)
	if err != nil {
		return usagef("%v", err)
	}
	if err := host.CheckRoom(ctx, dir, s.Needs.Disk, s.Needs.Memory); err != nil {
		return fmt.Errorf("%w: make it smaller, or use a larger machine", err)
	}
	recorded, err := json.Marshal(plan)
	if err != nil {
		return err
	}
	if run.Run, err = pipeline.Create(dir, recorded); err != nil {
		return err
	}
	return a.execute(ctx, run, s, until)
}

func (a *app) openSuite(plan suite.Plan) (*suite.Run, suite.Suite, error) {
	i := slices.IndexFunc(kinds, func(k suite.Kind) bool { return k.Name == plan.Suite })
	if i < 0 {
		return nil, suite.Suite{}, fmt.Errorf("unknown suite %q", plan.Suite)
	}
	run := &suite.Run{Plan: plan, Progress: a.progress, Scrubber: a.scrubber, Stdin: a.stdin, Stderr: a.stderr}
	s, err := kinds[i].Open(run)
	return run, s, err
}

// execute runs the chain and closes the run. A run that fails leaves no fixture behind.
func (a *app) execute(ctx context.Context, run *suite.Run, s suite.Suite, until string) error {
	if err := suite.CheckNotFailed(run.Path()); err != nil {
		return errors.Join(err, run.Close())
	}
	a.scrubber.Label(run.Path(), "<results>")
	if home, err := os.UserHomeDir(); err == nil {
		a.scrubber.Label(home+"/", "<home>/")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, s.Timeout, fmt.Errorf("the deadline of %s (-timeout) has passed", s.Timeout))
	defer cancel()
	stages := chain(run, s)
	err := run.Execute(ctx, stages[:1+slices.IndexFunc(stages, func(s pipeline.Stage) bool { return s.Name == until })])
	if err == nil {
		return run.Close()
	}
	// With no deployment in hand, as when a resume refused one, nothing of this run was touched.
	if run.Mongo != nil || s.Members == 0 {
		if sweepErr := run.Sweep(ctx, s); sweepErr != nil {
			err = fmt.Errorf("%w\nSome fixtures remain (%w). Remove them with: argonbench clean %s", err, sweepErr, shown(run.Path()))
		}
	}
	if pipeline.Unfinished(run.Path()) && suite.CheckNotFailed(run.Path()) == nil {
		err = fmt.Errorf("%w\nLogs and finished work are kept. To go on: argonbench run -resume %s", err, shown(run.Path()))
	}
	return errors.Join(err, run.Close())
}

// summarize prints a report's lead, if there is one yet, and last the directory.
func (a *app) summarize(dir string) error {
	result, err := readResult(dir)
	if errors.Is(err, os.ErrNotExist) {
		fmt.Fprintf(a.stdout, "Stopped as asked. Continue with -resume:\n%s\n", shown(dir))
		return nil
	} else if err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "\n%s%s\n", page.Text(render.Document(result).Lead), shown(dir))
	if code := result.Outline().ExitCode; code != 0 {
		return exitError{code: code}
	}
	return nil
}

// readResult reads the raw.json of a run that argonbench has just written or verified.
func readResult(dir string) (suite.Result, error) {
	raw, err := bundle.ReadFile(dir, bundle.RawFile)
	if err != nil {
		return nil, err
	}
	return verify.Decode(raw, kinds)
}

// shown makes a path below the working directory relative.
func shown(path string) string {
	if cwd, err := os.Getwd(); err == nil {
		return strings.TrimPrefix(path, cwd+"/")
	}
	return path
}
