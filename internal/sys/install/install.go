// Package install finds the programs that a run needs, and puts a pinned
// version in the user's cache when they are missing.
package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"

	"github.com/argonbench/argonbench/internal/sys/proc"
)

// A Program is something that can be installed. It must answer --version.
type Program struct {
	Name    string // of the executable
	Package string // on conda-forge
	Version string
	// Release locates the maker's own archive for this system; nil if there is none.
	Release func(version string) (Release, error)
	// Instructions says what the program needs of a CPU, for when it meets one that lacks it.
	Instructions string
	// Whole says that all of the release's tarball is needed, not only the executable.
	Whole bool
}

const (
	// installedMark is written once the program has been seen to start, so that
	// neither an interrupted install nor a useless one is trusted later.
	installedMark = ".installed"
	lockRetry     = 200 * time.Millisecond
)

// Find returns the program's absolute path: from PATH, else from the cache,
// installing it there first if need be. It tells logf when it installs.
func (p Program) Find(ctx context.Context, logf func(format string, args ...any)) (string, error) {
	if path, err := exec.LookPath(p.Name); err == nil {
		return filepath.Abs(path)
	}
	return p.FindPinned(ctx, logf)
}

// FindPinned is Find for a program that is too old on PATH: it looks in the cache alone.
func (p Program) FindPinned(ctx context.Context, logf func(format string, args ...any)) (string, error) {
	prefix, err := Once(ctx, p.Package+"-"+p.Version, func(prefix string) error {
		return p.install(ctx, prefix, logf)
	})
	if err != nil {
		return "", fmt.Errorf("install %s %s (or put it on PATH yourself): %w", p.Name, p.Version, err)
	}
	return p.binary(prefix), nil
}

// Once returns the folder of that name in the user's cache. If it is not there
// whole, create makes it, while other processes that want it wait.
func Once(ctx context.Context, name string, create func(dir string) error) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache to install it in: %w", err)
	}
	dir := filepath.Join(cache, "argonbench", name)
	if installed(dir) { // before any lock is made, so that a read-only cache will do
		return dir, nil
	}
	lock := flock.New(dir+".lock", flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	defer lock.Close()
	if err = os.MkdirAll(filepath.Dir(dir), 0o755); err == nil {
		_, err = lock.TryLockContext(ctx, lockRetry)
	}
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		return "", fmt.Errorf("the cache to install it in is not writable (%w): "+
			"set XDG_CACHE_HOME (on macOS, HOME) to a folder that is", err)
	case installed(dir): // by the process that held the lock
		return dir, nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := create(dir); err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	return dir, os.WriteFile(filepath.Join(dir, installedMark), nil, 0o644)
}

func installed(prefix string) bool {
	_, err := os.Stat(filepath.Join(prefix, installedMark))
	return err == nil
}

func (p Program) binary(prefix string) string { return filepath.Join(prefix, "bin", p.Name) }

// A source is one way to get a program.
type source struct {
	name  string
	fetch func(ctx context.Context, prefix string) error
}

// sources lists the ways that this system has, the best first.
func (p Program) sources() (sources []source) {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if conda, err := exec.LookPath(name); err == nil {
			sources = append(sources, source{"conda-forge", func(ctx context.Context, prefix string) error {
				return p.run(ctx, conda, "create", "--yes", "--quiet", "--prefix", prefix,
					"--override-channels", "--channel", "conda-forge", p.Package+"="+p.Version)
			}})
			break
		}
	}
	if p.Release != nil {
		sources = append(sources, source{"its maker's archive", p.fromRelease})
	}
	return sources
}

// install tries each source until one gives a program that starts.
func (p Program) install(ctx context.Context, prefix string, logf func(string, ...any)) error {
	var failures []error
	for _, from := range p.sources() {
		logf("installing %s %s from %s into %s, once", p.Name, p.Version, from.name, prefix)
		err := p.installFrom(ctx, from, prefix)
		if err == nil {
			return nil
		}
		failures = append(failures, fmt.Errorf("from %s: %w", from.name, err), os.RemoveAll(prefix))
		if ctx.Err() != nil {
			break
		}
	}
	if failures == nil {
		return errors.New("none of micromamba, mamba and conda is on PATH")
	}
	return errors.Join(failures...)
}

func (p Program) installFrom(ctx context.Context, from source, prefix string) error {
	if err := from.fetch(ctx, prefix); err != nil {
		return err
	}
	if err := p.run(ctx, p.binary(prefix), "--version"); err != nil {
		return fmt.Errorf("it does not start on this system: %w", err)
	}
	return nil
}

func (p Program) run(ctx context.Context, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	var tail proc.Tail
	cmd.Stdout, cmd.Stderr = &tail, &tail
	if _, err := proc.Run(ctx, cmd); err != nil {
		return p.ExplainDeath(tail.Explain(fmt.Errorf("%s: %w", filepath.Base(program), err)))
	}
	return nil
}

// illegalInstruction matches that death as Go words it, as a wrapper's shell reports it,
// and as a program that catches the signal logs it.
var illegalInstruction = regexp.MustCompile(`(?i)illegal instruction|exit status 132\b`)

// ExplainDeath adds what the program needs of a CPU, if err tells of an illegal instruction.
func (p Program) ExplainDeath(err error) error {
	if p.Instructions == "" || !illegalInstruction.MatchString(err.Error()) {
		return err
	}
	return fmt.Errorf("%w\n%s", err, p.Instructions)
}
