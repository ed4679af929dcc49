package frozen

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/argonbench/argonbench/archive"
)

// FindModule records which go.mod and go.work of the archive `go build` obeys
// in the directory that was given. It refuses a working tree in which a file
// that selects code is not in the archive.
func (t *Tree) FindModule() error {
	t.Engine.ModuleDir = path.Dir(cmp.Or(t.nearest(t.dir, "go.mod"), path.Join(t.dir, "go.mod")))
	module := t.Engine.ModuleDir
	if module == "." {
		t.Engine.ModuleDir = ""
	}
	workspace, err := t.findWorkspace(module)
	if err != nil {
		return err
	}
	t.Engine.Workspace = workspace
	vendor := path.Join(module, "vendor/modules.txt")
	if workspace != "" {
		vendor = path.Join(path.Dir(workspace), "vendor/modules.txt")
	}
	for _, name := range []string{path.Join(module, "go.mod"), path.Join(module, "go.sum"), vendor} {
		if t.onlyOnDisk(name) {
			return fmt.Errorf("`go build` reads %s, which Git ignores, so it cannot be frozen: "+
				"stop ignoring it, remove it, or name a revision with -ref", name)
		}
	}
	return nil
}

// findWorkspace returns the path in the archive of the go.work in force, or "".
func (t *Tree) findWorkspace(module string) (string, error) {
	var name string
	switch given := os.Getenv("GOWORK"); {
	case given == "off":
		return "", nil
	case given == "" || given == "auto" || t.root == "":
		name = t.nearest(t.dir, "go.work")
	default:
		name = relative(t.root, given)
	}
	switch {
	case t.holds(name):
		return name, nil
	case name == "" || !Uses(filepath.Join(t.root, name), filepath.Join(t.root, module)):
		return "", nil
	case filepath.IsLocal(name):
		return "", fmt.Errorf("`go build` obeys %s, which Git ignores, so it cannot be frozen: "+
			"run `git add -f %[1]s`, or set GOWORK=off to build without it", name)
	}
	return "", fmt.Errorf("`go build` obeys %s, a go.work outside the checkout, so it cannot be frozen: "+
		"move its modules into the checkout, or set GOWORK=off to build without it", name)
}

// Uses reports whether the module in dir belongs to a go.work. One that cannot be
// read counts as using it, so that its fault is not passed over.
func Uses(goWork, dir string) bool {
	text, err := os.ReadFile(goWork)
	if err != nil {
		return true
	}
	file, err := modfile.ParseWork(goWork, text, nil)
	return err != nil || slices.ContainsFunc(file.Use, func(use *modfile.Use) bool {
		used := use.Path
		if !filepath.IsAbs(used) {
			used = filepath.Join(filepath.Dir(goWork), used)
		}
		return relative(dir, used) == "."
	})
}

// nearest looks for a file in dir and then above it, as the go command does: in
// the archive and, for a working tree, on the disk, where it goes on past the root.
func (t *Tree) nearest(dir, file string) string {
	for dir = path.Clean(dir); ; dir = path.Join(dir, "..") {
		if name := path.Join(dir, file); t.holds(name) || t.onlyOnDisk(name) {
			return name
		}
		if dir == "." && (t.root == "" || file == "go.mod") || filepath.Join(t.root, dir) == "/" {
			return ""
		}
	}
}

func (t *Tree) holds(name string) bool {
	return slices.ContainsFunc(t.Engine.Manifest, func(file archive.File) bool { return file.Path == name })
}

func (t *Tree) onlyOnDisk(name string) bool {
	info, err := os.Stat(filepath.Join(t.root, name))
	return t.root != "" && err == nil && !info.IsDir() && !t.holds(name)
}

// relative returns the way from one absolute path to another, whatever symlinks they pass.
func relative(from, to string) string {
	way, err := filepath.Rel(resolved(from), resolved(to))
	if err != nil {
		return to
	}
	return way
}

func resolved(name string) string {
	target, _ := filepath.EvalSymlinks(name)
	return cmp.Or(target, name)
}
