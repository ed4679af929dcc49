package host

import (
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/argonbench/argonbench/internal/sys/install"
	"github.com/argonbench/argonbench/internal/sys/proc"
)

// source is the host itself. Node runs its TypeScript as it is.
//
//go:embed node/*.ts node/package.json node/package-lock.json node/api node/recipes
var source embed.FS

// oldestNode is the first Node 24 that jsdom supports.
const oldestNode = "v24.15.0"

// A runtime is a Node, and the host unpacked beside its packages.
type runtime struct {
	node    string
	version string
	dir     string
}

// findRuntime installs into the user's cache whatever is not there yet.
func findRuntime(ctx context.Context, logf func(string, ...any)) (r runtime, err error) {
	if r.node, err = exec.LookPath(install.Node.Name); err == nil {
		r.version, err = versionOf(ctx, r.node)
	}
	if err != nil || semver.Compare(r.version, oldestNode) < 0 {
		if r.node, err = install.Node.FindPinned(ctx, logf); err != nil {
			return r, err
		}
		if r.version, err = versionOf(ctx, r.node); err != nil {
			return r, err
		}
	}
	packages, err := install.Once(ctx, "plugin-host-"+hashOf("node/package-lock.json"), func(dir string) error {
		logf("installing the plugin host's packages with npm into %s, once", dir)
		return r.installPackages(ctx, dir)
	})
	if err != nil {
		return r, fmt.Errorf("install the plugin host's packages: %w", err)
	}
	// Node finds the packages in the folder above.
	r.dir, err = install.Once(ctx, filepath.Join(filepath.Base(packages), hashOf("node")), func(dir string) error {
		files, _ := fs.Sub(source, "node") // the name is sound
		return os.CopyFS(dir, files)
	})
	return r, err
}

func versionOf(ctx context.Context, node string) (string, error) {
	out, err := exec.CommandContext(ctx, node, "--version").Output()
	if err != nil {
		return "", fmt.Errorf("%s --version: %w", node, err)
	}
	return strings.TrimSpace(string(out)), nil
}

// installPackages has npm check each package against the lock file, and run none of their scripts.
func (r runtime) installPackages(ctx context.Context, dir string) error {
	npm, err := exec.LookPath(filepath.Join(filepath.Dir(r.node), "npm"))
	if err != nil {
		if npm, err = exec.LookPath("npm"); err != nil {
			return errors.New("npm is neither beside node nor on PATH")
		}
	}
	err = os.MkdirAll(dir, 0o755)
	for _, name := range []string{"package.json", "package-lock.json"} {
		text, _ := source.ReadFile("node/" + name) // it is embedded
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), text, 0o644))
	}
	if err != nil {
		return err
	}
	cmd := exec.Command(npm, "ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund")
	cmd.Env = append(os.Environ(), "PATH="+filepath.Dir(r.node)+":"+os.Getenv("PATH"))
	var tail proc.Tail
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &tail, &tail
	if _, err := proc.Run(ctx, cmd); err != nil {
		return tail.Explain(fmt.Errorf("npm ci: %w", err))
	}
	return nil
}

// hashOf returns a short hash of an embedded file or folder.
func hashOf(root string) string {
	sum := sha256.New()
	_ = fs.WalkDir(source, root, func(name string, _ fs.DirEntry, _ error) error {
		text, _ := source.ReadFile(name) // a folder has none
		fmt.Fprintf(sum, "%s %d %s", name, len(text), text)
		return nil
	})
	return fmt.Sprintf("%.6x", sum.Sum(nil))
}
