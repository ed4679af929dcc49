package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/argonbench/argonbench/internal/dev/launch"
)

// Test runs every test, on a real mongod, Git and rclone; -unit leaves out the long ones, and -race adds the race detector.
func Test(ctx context.Context, unit, race *bool) error {
	// Many tests wait for a server or a timer, so one more than there are cores runs at once. Lint vets.
	test := command(ctx, "go", "test", "-timeout=30m", "-vet=off", fmt.Sprint("-parallel=", runtime.NumCPU()+1))
	// A run builds with these, so the two share one compilation of each package.
	test.Args, test.Env = append(test.Args, "-trimpath"), append(os.Environ(), "CGO_ENABLED=0")
	if unit != nil && *unit {
		test.Args = append(test.Args, "-short")
	}
	if race != nil && *race {
		test.Args = append(test.Args, "-race")
		// Each test binary would otherwise wait a second before it ends.
		test.Env = append(test.Env, "CGO_ENABLED=1", "GORACE=atexit_sleep_ms=0")
	}
	test.Args = append(test.Args, "./...")
	return test.Run()
}

// Lint runs golangci-lint, which includes vet, on the Go code, and tsc and Biome on the plugin host.
func Lint(ctx context.Context) error {
	linter, err := launch.Find("golangci-lint")
	if err != nil {
		return err
	}
	checkout, err := os.Getwd()
	if err != nil {
		return err
	}
	// A cached finding keeps the path at which it was found, and its nolint comment is looked for there.
	// So no cache may serve another clone, or this one after a move.
	cache := filepath.Join(checkout, "dist", "lint-cache", checkout)
	lint := command(ctx, linter, "run", "./...")
	lint.Env = append(os.Environ(), "GOLANGCI_LINT_CACHE="+cache)
	if err := lint.Run(); err != nil {
		return err
	}
	launch.Task(nil, "lint-host")
	return nil
}

// Dist builds dist/argonbench, stamped with this checkout's commit.
func Dist() { launch.Task(nil, "dist") }

// Bench measures argonbench's own speed and memory; -only=A,B picks areas.
func Bench(only *string) { launch.Task(launch.Options{"only": only}, "bench") }

// Calibrate tries compare, bisect and history on known slowdowns; -only=A,B picks trials.
func Calibrate(only *string) { launch.Task(launch.Options{"only": only}, "calibrate") }

func command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}
