package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"github.com/argonbench/argonbench/internal/dev/launch"
)

// Test runs every test, on a real mongod, Git and rclone; -unit leaves out those of the whole binary.
func Test(ctx context.Context, unit *bool) error {
	test := func(args ...string) *exec.Cmd {
		return command(ctx, "go", append([]string{"test", "-timeout=30m", "-vet=off"}, args...)...) // Lint vets
	}
	short := test("-short", "./...")
	if hasCCompiler(ctx) {
		// The race detector needs every package compiled again. Its reports need no DWARF.
		short = test("-short", "-race", "-gcflags=all=-dwarf=false", "./...")
		// Each test binary would otherwise wait a second before it ends.
		short.Env = append(os.Environ(), "CGO_ENABLED=1", "GORACE=atexit_sleep_ms=0")
	} else {
		fmt.Fprintln(os.Stderr, "testing without the race detector, which needs a C compiler")
	}
	if err := short.Run(); err != nil || unit != nil && *unit {
		return err
	}
	// Many of these tests wait for a server or a timer, so one more than there are cores runs at once.
	return test(append([]string{fmt.Sprint("-parallel=", runtime.NumCPU()+1)}, longTests...)...).Run()
}

// longTests lists the packages that have tests which -short leaves out. The race
// detector would make those several times slower.
var longTests = []string{
	"./internal/dev/e2e", "./internal/mongodb", "./internal/suite/audit", "./internal/suite/filesync",
	"./internal/suite/filesync/dav", "./internal/suite/filesync/host", "./internal/suite/filesync/obsidian",
}

func hasCCompiler(ctx context.Context) bool {
	return exec.CommandContext(ctx, "cc", "--version").Run() == nil
}

// Lint runs golangci-lint, which includes vet, on the Go code, and tsc and Biome on the plugin host.
func Lint(ctx context.Context) error {
	linter, err := launch.Find("golangci-lint")
	if err != nil {
		return err
	}
	if err := command(ctx, linter, "run", "./...").Run(); err != nil {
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
