package runner

import (
	"context"
	"fmt"

	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/sys/secret"
)

// Clean removes the fixtures in the ledger of the unfinished run in dir, and names them.
func (r *Runner) Clean(ctx context.Context, dir string) error {
	directory, plan, err := Open(dir)
	if err != nil {
		return err
	}
	defer directory.Close()
	run, s, err := r.openSuite(plan)
	if err != nil {
		return err
	}
	run.Run = directory
	listed, databases, uri := run.Fixtures(), run.Databases(), mongodb.EnvironmentURI()
	if len(databases) > 0 && databases[0].Place != mongodb.PrivateID && uri != "" {
		if run.Mongo, err = mongodb.Connect(ctx, secret.New(uri)); err != nil {
			return err
		}
		run.Defer(run.Mongo.Close)
	}
	if err := run.Sweep(ctx, s); err != nil {
		return err
	}
	for _, fixture := range listed {
		fmt.Fprintf(r.Stdout, "removed %s %s\n", fixture.Kind, fixture.Name)
	}
	return nil
}
