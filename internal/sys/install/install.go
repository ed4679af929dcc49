// Package install finds the programs that a run needs, and puts a pinned
// version in the user's cache when they are missing.
package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/argonbench/argonbench/internal/sys/proc"
)

// A Program is something that can be installed.
type Program struct {
	Name    string // of the executable
	Package string // on conda-forge
	Version string
	// Release locates the maker's own archive for this system; nil if there is none.
	Release func(version string) (Release, error)
}

// installedMark is written last, so that an interrupted install is not trusted.
const installedMark = ".installed"

// Find returns the program's absolute path: from PATH, else from the cache,
// installing it there first if need be. It tells logf when it installs.
func (p Program) Find(ctx context.Context, logf func(format string, args ...any)) (string, error) {
	if path, err := exec.LookPath(p.Name); err == nil {
		return filepath.Abs(path)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%s is not on PATH, and there is no cache to install it in: %w", p.Name, err)
	}
	prefix := filepath.Join(cache, "argonbench", p.Package+"-"+p.Version)
	unlock, err := lock(ctx, prefix+".lock")
	if err != nil {
		return "", err
	}
	defer unlock()
	if _, err := os.Stat(filepath.Join(prefix, installedMark)); err != nil {
		if err := p.install(ctx, prefix, logf); err != nil {
			return "", fmt.Errorf("install %s %s (or put it on PATH yourself): %w", p.Name, p.Version, err)
		}
	}
	return filepath.Join(prefix, "bin", p.Name), nil
}

func (p Program) install(ctx context.Context, prefix string, logf func(string, ...any)) error {
	if err := os.RemoveAll(prefix); err != nil {
		return err
	}
	var err error
	if conda := findConda(); conda != "" {
		logf("installing %s %s from conda-forge into %s, once", p.Name, p.Version, prefix)
		err = p.fromConda(ctx, conda, prefix)
	} else if p.Release != nil {
		logf("downloading %s %s into %s, once", p.Name, p.Version, prefix)
		err = p.fromRelease(ctx, prefix)
	} else {
		err = errors.New("none of micromamba, mamba and conda is on PATH")
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(prefix))
	}
	return os.WriteFile(filepath.Join(prefix, installedMark), nil, 0o644)
}

func findConda() string {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

func (p Program) fromConda(ctx context.Context, conda, prefix string) error {
	cmd := exec.Command(conda, "create", "--yes", "--quiet", "--prefix", prefix,
		"--override-channels", "--channel", "conda-forge", p.Package+"="+p.Version)
	var tail proc.Tail
	cmd.Stdout, cmd.Stderr = &tail, &tail
	if _, err := proc.Run(ctx, cmd); err != nil {
		return tail.Explain(fmt.Errorf("%s: %w", filepath.Base(conda), err))
	}
	return nil
}

// lock waits until no other process is installing the same program.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	f, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	for syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == syscall.EWOULDBLOCK {
		select {
		case <-ctx.Done():
			return nil, cmp.Or(context.Cause(ctx), f.Close())
		case <-time.After(200 * time.Millisecond):
		}
	}
	return func() { _ = f.Close() }, nil
}
