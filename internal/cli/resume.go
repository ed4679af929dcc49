package cli

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/bundle/verify"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/source/frozen"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/secret"
	"github.com/argonbench/argonbench/pipeline"
)

// resume continues a run. If another version of the suite began it, it hands
// the whole command over to that one, and says so.
func (a *app) resume(ctx context.Context, flags *runFlags, until string) (handedOver bool, err error) {
	dir := flags.resume.value
	if flags.results.value != "" && flags.results.value != dir {
		return false, usagef("-resume continues a run where it is, so it takes no other -results")
	}
	if err := refuseSearch(dir); err != nil {
		return false, err
	}
	if sealed(dir) {
		a.progress.Logf("the run had already finished")
		return false, verify.Bundle(ctx, dir, kinds).Err()
	}
	directory, plan, err := openRun(dir)
	if err != nil {
		return false, err
	}
	defer directory.Close()
	if err := checkSameOptions(flags.all, plan); err != nil {
		return false, err
	}
	var provenance bundle.Provenance
	if directory.Finished("freeze") {
		if err := bundle.ReadJSON(dir, bundle.ProvenanceFile, &provenance); err != nil {
			return false, err
		}
		if isOtherSuite(ctx, provenance) {
			return true, a.handOver(ctx, dir, provenance, directory.Close)
		}
	}
	run, s, err := a.openSuite(plan)
	if err != nil {
		return false, err
	}
	run.Run, run.Provenance = directory, provenance
	if run.Finished("build") && !run.Finished("measure") {
		if err := checkAdapters(run); err != nil {
			return false, err
		}
	}
	return false, a.execute(ctx, run, s, until)
}

// checkAdapters makes sure that the remaining cells measure the recorded binary.
func checkAdapters(run *suite.Run) error {
	for _, side := range run.Provenance.Sides() {
		binary, err := os.ReadFile(run.Adapter(side))
		if err != nil {
			return err
		}
		if _, build := run.Provenance.Of(side); build == nil || frozen.SHA256(binary) != build.BinarySHA256 {
			return fmt.Errorf("%s is not the binary that the run built, so it cannot go on", run.Adapter(side))
		}
		if err := os.Chmod(run.Adapter(side), 0o755); err != nil { // an uploaded artifact loses its modes
			return err
		}
	}
	return nil
}

// sealed reports whether dir is a finished bundle.
func sealed(dir string) bool {
	_, sums := os.Stat(filepath.Join(dir, bundle.ChecksumFile))
	return sums == nil && !pipeline.Unfinished(dir)
}

func openRun(dir string) (*pipeline.Run, suite.Plan, error) {
	var plan suite.Plan
	directory, err := pipeline.Open(dir)
	if err != nil {
		return nil, plan, err
	}
	if err := json.Unmarshal(directory.Plan(), &plan); err != nil {
		return nil, plan, errors.Join(fmt.Errorf("the run's plan is damaged: %w", err), directory.Close())
	}
	return directory, plan, nil
}

// checkSameOptions allows the first command line to be repeated with -resume, and no other.
func checkSameOptions(flags *flag.FlagSet, plan suite.Plan) (err error) {
	for _, kind := range kinds {
		if flags.Name() == kind.Name && kind.Name != plan.Suite {
			return usagef("that is a run of the %s suite, not of %s", plan.Suite, kind.Name)
		}
	}
	flags.Visit(func(f *flag.Flag) {
		if recorded := plan.Flags[f.Name]; f.Name != "resume" && f.Name != "results" && f.Value.String() != recorded {
			err = usagef("-resume goes on with the recorded options, and -%s was %q, not %q", f.Name, recorded, f.Value)
		}
	})
	return err
}

func clean(ctx context.Context, a *app, args []string) error {
	dir := args[0]
	if sealed(dir) || finishedSearch(dir) {
		fmt.Fprintln(a.stdout, "The run finished, and left nothing behind.")
		return nil
	}
	directory, plan, err := openRun(dir)
	if err != nil {
		return err
	}
	defer directory.Close()
	if err := a.sweep(ctx, directory, plan); err != nil {
		return err
	}
	kept := "Finished work is kept, for -resume"
	if suite.CheckNotFailed(dir) != nil {
		kept = "The evidence of the failed check is kept"
	}
	fmt.Fprintf(a.stdout, "The ledger is empty. %s:\n%s\n", kept, shown(directory.Path()))
	return nil
}

// sweep removes the fixtures in a run's ledger, and names them.
func (a *app) sweep(ctx context.Context, directory *pipeline.Run, plan suite.Plan) error {
	if plan.Suite == bisectName {
		return a.sweepSteps(ctx, directory)
	}
	run, s, err := a.openSuite(plan)
	if err != nil {
		return err
	}
	run.Run = directory
	listed := run.Fixtures()
	if databases, uri := run.Databases(), mongodb.EnvironmentURI(); len(databases) > 0 && databases[0].Place != mongodb.PrivateID && uri != "" {
		if run.Mongo, err = mongodb.Connect(ctx, secret.New(uri)); err != nil {
			return err
		}
		run.Defer(run.Mongo.Close)
	}
	if err := run.Sweep(ctx, s); err != nil {
		return err
	}
	for _, fixture := range listed {
		fmt.Fprintf(a.stdout, "removed %s %s\n", fixture.Kind, fixture.Name)
	}
	return nil
}
