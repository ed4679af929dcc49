package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/dev/bench"
	"github.com/argonbench/argonbench/internal/source/frozen"
	"github.com/argonbench/argonbench/internal/sys/install"
)

const distBinary = "dist/argonbench"

// Test runs every test, on a real mongod, Git and rclone; -unit leaves out those of the whole binary.
func Test(ctx context.Context, unit *bool) error {
	return command(ctx, "go", "test", "-timeout=30m", fmt.Sprint("-short=", unit != nil && *unit), "./...")
}

// Lint runs golangci-lint and go vet on all code.
func Lint(ctx context.Context) error {
	linter, err := install.GolangciLint.Find(ctx, logf)
	if err != nil {
		return err
	}
	if err := command(ctx, linter, "run", "./..."); err != nil {
		return err
	}
	return command(ctx, "go", "vet", "./...")
}

// Dist builds dist/argonbench, stamped with this checkout's commit.
func Dist(ctx context.Context) error {
	source, err := frozen.Suite(ctx, archive.Store{})
	if err != nil {
		return err
	}
	logf("building %s at %s", distBinary, source.Revision())
	return command(ctx, "go", "build", "-trimpath", "-ldflags="+frozen.StampFlag(source), "-o", distBinary, "./cmd/argonbench")
}

// Bench measures argonbench's own speed and memory; -only=A,B picks areas.
func Bench(ctx context.Context, only *string) error {
	if err := Dist(ctx); err != nil {
		return err
	}
	if only == nil {
		only = new("")
	}
	return bench.Run(ctx, distBinary, *only, os.Stdout)
}

func command(ctx context.Context, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

func logf(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
