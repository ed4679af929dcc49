// Package launch is how a Mage target runs a command: it builds the program, and runs it.
//
// Mage compiles its targets with other flags than a run builds an adapter with, so
// whatever the targets import is compiled twice on a new machine. They therefore import
// only this package, which imports only the lightest parts of the standard library.
package launch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// The main packages that targets run.
const (
	argonbench = "./cmd/argonbench"
	task       = "./internal/dev/task"
	fetch      = "./internal/dev/fetch"
)

// mage is noted at the start, because Mage may end while a program is being built.
var mage = os.Getppid()

// Options are a target's optional flags by name; nil if not given. The
// one called "flags" holds any others, as on a command line.
type Options map[string]*string

// Command runs a command of argonbench. If it fails, Mage exits with its code.
func Command(options Options, argv ...string) { exitOn(run(argonbench, options.after(argv))) }

// Task runs one of the developers' tasks in internal/dev/task, as Command does.
func Task(options Options, argv ...string) { exitOn(run(task, options.after(argv))) }

// Find returns the path of a program that internal/dev/fetch knows, installing it if need be.
func Find(program string) (path string, err error) {
	err = withBinary(fetch, func(binary string) error {
		cmd := exec.Command(binary, program)
		cmd.Stderr = os.Stderr
		out, err := cmd.Output()
		path = strings.TrimSpace(string(out))
		return err
	})
	return path, err
}

// after appends the options to a command line.
func (o Options) after(argv []string) []string {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if value := o[name]; value != nil && name != "flags" {
			argv = append(argv, "-"+name+"="+*value)
		}
	}
	if o["flags"] == nil {
		return argv
	}
	words, err := splitWords(*o["flags"])
	if err != nil {
		fmt.Fprintln(os.Stderr, "argonbench: -flags:", err)
		os.Exit(2)
	}
	return append(argv, words...)
}

func exitOn(err error) {
	if err == nil {
		return
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		os.Exit(exit.ExitCode()) // the program has said why
	}
	fmt.Fprintln(os.Stderr, "argonbench:", err)
	os.Exit(1)
}

func run(pkg string, argv []string) error {
	if pkg != argonbench || !startsMongod(argv) {
		return withBinary(pkg, func(binary string) error { return relay(binary, argv) })
	}
	// On a new machine, argonbench's modules are downloaded while the fetcher is compiled.
	// The build that follows reports any failure.
	download := exec.Command("go", "list", "-deps", "-buildvcs=false", pkg)
	_ = download.Start()
	defer func() { _ = download.Wait() }()
	// Then mongod is installed while argonbench is compiled. The run waits for that
	// install to end, and if it failed, tries again and says why.
	return withBinary(fetch, func(fetcher string) error {
		ctx, stop := context.WithCancel(context.Background())
		install := exec.CommandContext(ctx, fetcher, "-early", "mongod")
		install.Stderr = os.Stderr
		install.Cancel = func() error { return install.Process.Signal(syscall.SIGTERM) }
		_ = install.Start()
		defer func() { stop(); _ = install.Wait() }()
		return withBinary(pkg, func(binary string) error { return relay(binary, argv) })
	})
}

// startsMongod reports whether a command line is likely to need a mongod that it does
// not name. A wrong "no" only makes a first run slower.
func startsMongod(argv []string) bool {
	excuses := func(word string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
		return slices.Contains([]string{"mongod", "dry-run", "help", "h"}, name)
	}
	return slices.Contains([]string{"smoke", "run", "expanded", "recovery", "audit"}, argv[0]) &&
		strings.TrimSpace(os.Getenv("MONGODB_URI")) == "" && !slices.ContainsFunc(argv, excuses)
}

// withBinary builds a main package as a run builds an adapter, so that the two share compiled
// packages. It "runs" it through cp, because go run caches the linked binary and go build does not.
func withBinary(pkg string, use func(binary string) error) error {
	dir, err := os.MkdirTemp("", "argonbench-mage-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, filepath.Base(pkg))
	build := exec.Command("go", "run", "-exec=cp", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", pkg, binary)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	build.Stdout, build.Stderr = os.Stderr, os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	return use(binary)
}

// relay runs a program on our terminal, and passes signals on to it.
func relay(binary string, argv []string) error {
	signal.Reset(os.Interrupt) // Mage's handler would allow only five seconds of clean-up
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	defer signal.Stop(signals)

	cmd := exec.Command(binary, argv...)
	cmd.Env = append(os.Environ(), fmt.Sprint("ARGONBENCH_MAGE=", mage))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case received := <-signals:
			_ = cmd.Process.Signal(received) // fails only if it has ended already
		case err := <-ended:
			return err
		}
	}
}
