package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/source/frozen"
	"github.com/argonbench/argonbench/internal/source/gobuild"
)

// isOtherSuite reports whether a run was made by other source than this binary's.
func isOtherSuite(ctx context.Context, provenance bundle.Provenance) bool {
	own, err := frozen.Suite(ctx, archive.Store{})
	return err != nil || own.ArchiveSHA256 != provenance.Suite.ArchiveSHA256
}

// handOver rebuilds the suite that is frozen in dir, calls release, and runs
// this same command line with it. That suite finds the source to be its own,
// and so does the work.
func (a *app) handOver(ctx context.Context, dir string, provenance bundle.Provenance, release func() error) error {
	if os.Getenv(handedOverVariable) != "" {
		return errors.New("the rebuilt suite does not carry the source that it was built from")
	}
	a.progress.Logf("rebuilding the recorded suite, at %s, which is not this one", provenance.Suite.Revision())
	scratch, err := os.MkdirTemp("", "argonbench-suite-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	tree := gobuild.Go{Dir: filepath.Join(scratch, "source"), Temp: scratch}
	if _, err := (archive.Store{Dir: filepath.Join(dir, bundle.SourcesDir)}).Unpack(ctx, provenance.Suite.ArchiveSHA256, tree.Dir); err != nil {
		return err
	}
	binary := filepath.Join(scratch, "argonbench")
	if err := tree.Build(ctx, "./cmd/argonbench", binary); err != nil {
		return fmt.Errorf("rebuild the recorded suite: %w", err)
	}
	if err := release(); err != nil {
		return err
	}
	return a.runChild(ctx, binary)
}

// runChild shares our terminal with the child, so it cannot go under a guard.
// The child watches its parent instead, and cleans up before it ends.
func (a *app) runChild(ctx context.Context, binary string) error {
	defer a.progress.Pause()()
	cmd := exec.CommandContext(ctx, binary, a.argv...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.Env = append(os.Environ(), handedOverVariable+"=1")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = a.stdin, a.stdout, a.stderr
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exitError{code: exit.ExitCode()} // it has said why
	}
	return err
}

// sayOnce logs a line, unless the argonbench that handed over to this one already has.
func (a *app) sayOnce(line string) {
	if os.Getenv(handedOverVariable) == "" {
		a.progress.Logf("%s", line)
	}
}
