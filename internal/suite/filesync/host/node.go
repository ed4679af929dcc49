package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/argonbench/argonbench/internal/sys/install"
	"github.com/argonbench/argonbench/internal/sys/proc"
)

// oldestNode is the first Node 24 that jsdom supports.
const oldestNode = "v24.15.0"

// A Node is an installation of Node.js that can run the host.
type Node struct{ Path, Version string }

// FindNode returns the Node on PATH if it is new enough, or else the pinned one, which it
// installs once.
func FindNode(ctx context.Context, logf func(string, ...any)) (Node, error) {
	if path, err := exec.LookPath(install.Node.Name); err == nil {
		if n, err := nodeAt(ctx, path); err == nil && semver.Compare(n.Version, oldestNode) >= 0 {
			return n, nil
		}
	}
	path, err := install.Node.FindPinned(ctx, logf)
	if err != nil {
		return Node{}, fmt.Errorf("a plugin needs Node %s or later: %w", oldestNode, err)
	}
	return nodeAt(ctx, path)
}

func nodeAt(ctx context.Context, path string) (Node, error) {
	out, err := exec.CommandContext(ctx, path, "--version").Output()
	if err != nil {
		return Node{}, fmt.Errorf("%s --version: %w", path, err)
	}
	return Node{path, strings.TrimSpace(string(out))}, nil
}

// A Purpose says which of the host's packages are wanted.
type Purpose string

// The purposes.
const (
	ToRun  Purpose = "host"
	ToLint Purpose = "lint"
)

// Packages returns a folder of the user's cache that holds the host's node_modules. The first
// time, npm checks each package against the lock file, and runs none of their scripts.
func (n Node) Packages(ctx context.Context, purpose Purpose, logf func(string, ...any)) (string, error) {
	name := fmt.Sprintf("plugin-%s-%s", purpose, hashOf("node/package-lock.json"))
	dir, err := install.Once(ctx, name, func(dir string) error {
		logf("installing the plugin host's packages with npm into %s, once", dir)
		err := os.MkdirAll(dir, 0o755)
		for _, file := range []string{"package.json", "package-lock.json"} {
			text, _ := source.ReadFile("node/" + file) // it is embedded
			err = cmp.Or(err, os.WriteFile(filepath.Join(dir, file), text, 0o644))
		}
		if err != nil {
			return err
		}
		dev := map[Purpose]string{ToRun: "--omit=dev", ToLint: "--include=dev"}[purpose]
		var tail proc.Tail
		if err := n.NPM(ctx, dir, &tail, "ci", dev, "--ignore-scripts", "--no-audit", "--no-fund"); err != nil {
			return tail.Explain(err)
		}
		return nil
	})
	if err != nil {
		return "", fmt.Errorf("install the plugin host's packages: %w", err)
	}
	return dir, nil
}

// NPM runs npm in dir, on this Node.
func (n Node) NPM(ctx context.Context, dir string, out io.Writer, args ...string) error {
	npm, err := exec.LookPath(filepath.Join(filepath.Dir(n.Path), "npm"))
	if err != nil {
		if npm, err = exec.LookPath("npm"); err != nil {
			return errors.New("npm is neither beside node nor on PATH")
		}
	}
	cmd := exec.Command(npm, args...)
	cmd.Env = append(os.Environ(), "PATH="+filepath.Dir(n.Path)+":"+os.Getenv("PATH"))
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, out, out
	if _, err := proc.Run(ctx, cmd); err != nil {
		return fmt.Errorf("npm %s: %w", args[0], err)
	}
	return nil
}
