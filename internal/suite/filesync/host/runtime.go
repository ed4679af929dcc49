package host

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/argonbench/argonbench/internal/sys/install"
)

// source is the host itself. Node runs its TypeScript as it is.
//
//go:embed node/*.ts node/package.json node/package-lock.json node/api node/recipes
var source embed.FS

// SourceDir is where a checkout has that source, with the example plugin and the lint settings.
const SourceDir = "internal/suite/filesync/host/node"

// A runtime is a Node, and the host unpacked beside its packages.
type runtime struct {
	node Node
	dir  string
}

// findRuntime installs into the user's cache whatever is not there yet.
func findRuntime(ctx context.Context, logf func(string, ...any)) (r runtime, err error) {
	if r.node, err = FindNode(ctx, logf); err != nil {
		return r, err
	}
	packages, err := r.node.Packages(ctx, ToRun, logf)
	if err != nil {
		return r, err
	}
	// Node finds the packages in the folder above.
	r.dir, err = install.Once(ctx, filepath.Join(filepath.Base(packages), hashOf("node")), func(dir string) error {
		files, _ := fs.Sub(source, "node") // the name is sound
		return os.CopyFS(dir, files)
	})
	return r, err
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
