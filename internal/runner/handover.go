package runner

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

// handedOverVariable is set for a rebuilt argonbench by the one that runs it.
const handedOverVariable = "ARGONBENCH_HANDED_OVER"

// HandedOver ends a command that another version of argonbench has carried out.
// That version has printed all there is to say, and ended with Code, which may be 0.
type HandedOver struct{ Code int }

func (HandedOver) Error() string { return "" }

// IsRebuilt reports whether this process was started by an argonbench that handed over to it.
func IsRebuilt() bool { return os.Getenv(handedOverVariable) != "" }

// HandOverIfOther returns nil if the run in dir was made by this binary's source.
// Otherwise it builds the source that is frozen in dir, calls release, runs this same
// command line with the new binary, and returns HandedOver. So one run is never
// measured by two versions.
func (r *Runner) HandOverIfOther(ctx context.Context, dir string, made bundle.Provenance, release func() error) error {
	if own, err := frozen.Suite(ctx, archive.Store{}); err == nil && own.ArchiveSHA256 == made.Suite.ArchiveSHA256 {
		return nil
	}
	if IsRebuilt() {
		return errors.New("the rebuilt suite does not carry the source that it was built from")
	}
	r.Progress.Logf("rebuilding the recorded suite, at %s, which is not this one", made.Suite.Revision())
	scratch, err := os.MkdirTemp("", "argonbench-suite-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	tree := gobuild.Go{Dir: filepath.Join(scratch, "source"), Temp: scratch}
	sources := archive.Store{Dir: filepath.Join(dir, bundle.SourcesDir)}
	if _, err := sources.Unpack(ctx, made.Suite.ArchiveSHA256, tree.Dir); err != nil {
		return err
	}
	binary := filepath.Join(scratch, "argonbench")
	if err := tree.Build(ctx, "./cmd/argonbench", binary); err != nil {
		return fmt.Errorf("rebuild the recorded suite: %w", err)
	}
	if err := release(); err != nil {
		return err
	}
	return r.runChild(ctx, binary)
}

// runChild shares our terminal with the child, so the child cannot have a process group
// of its own for us to end. It watches its parent instead, and cleans up before it ends.
func (r *Runner) runChild(ctx context.Context, binary string) error {
	defer r.Progress.Pause()()
	cmd := exec.CommandContext(ctx, binary, r.Args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.Env = append(os.Environ(), handedOverVariable+"=1")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = r.Stdin, r.Stdout, r.Stderr
	err := cmd.Run()
	if cmd.ProcessState != nil && cmd.ProcessState.Exited() {
		return HandedOver{cmd.ProcessState.ExitCode()}
	}
	return err
}

// sayOnce logs a line, unless the argonbench that handed over to this one already has.
func (r *Runner) sayOnce(line string) {
	if !IsRebuilt() {
		r.Progress.Logf("%s", line)
	}
}
