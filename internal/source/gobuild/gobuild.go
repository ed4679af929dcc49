// Package gobuild runs the go command so that one source gives one binary.
package gobuild

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/argonbench/argonbench/internal/sys/proc"
)

// Method describes a build, for the provenance.
const Method = "go run -exec=cp -trimpath -buildvcs=false -ldflags='-s -w', with CGO_ENABLED=0, GOWORK=off and no inherited GOFLAGS"

// Go runs the go command in a module.
type Go struct {
	Dir  string
	Temp string // for the toolchain's own files, so that a kill leaves none elsewhere
}

// Output runs a subcommand and returns what it printed.
func (g Go) Output(ctx context.Context, args ...string) ([]byte, error) {
	if err := os.MkdirAll(g.Temp, 0o755); err != nil {
		return nil, err
	}
	cmd := exec.Command("go", args...)
	cmd.Dir = g.Dir
	// An empty GOFLAGS would leave those of "go env -w" in force.
	cmd.Env = append(cmd.Environ(), "GOFLAGS=-mod=readonly", "GOWORK=off", "CGO_ENABLED=0", "GO111MODULE=on",
		"GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH, "GOTMPDIR="+g.Temp)
	var out bytes.Buffer
	var tail proc.Tail
	cmd.Stdout, cmd.Stderr = &out, &tail
	_, err := proc.Run(ctx, cmd)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("go is not on PATH, and is needed to build the frozen source: see https://go.dev/doc/install")
	} else if err != nil {
		return nil, tail.Explain(fmt.Errorf("go failed: %w", err))
	}
	return out.Bytes(), nil
}

// Build builds a main package of the module. It "runs" it through cp, because
// go run keeps the linked binary in Go's build cache, and go build would link
// it again every time, which is a third of a smoke run.
func (g Go) Build(ctx context.Context, pkg, binary string) error {
	if err := os.MkdirAll(filepath.Dir(binary), 0o755); err != nil {
		return err
	}
	_, err := g.Output(ctx, "run", "-exec=cp", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", pkg, binary)
	return err
}

// Require checks that the go command is at least the given version, or can switch to it.
func (g Go) Require(ctx context.Context, needed string) error {
	installed, err := Go{Dir: "/", Temp: g.Temp}.Output(ctx, "env", "GOVERSION")
	if err != nil {
		return err
	}
	has, _, _ := strings.Cut(strings.TrimSpace(string(installed)), " ")
	if version.Compare(has, "go"+needed) >= 0 {
		return nil
	}
	if _, err := g.Output(ctx, "list", "-m"); err != nil {
		return fmt.Errorf("it needs Go %s or later, and this is %s: install a newer Go, or let go fetch one with GOTOOLCHAIN=auto",
			needed, strings.TrimPrefix(has, "go"))
	}
	return nil
}
