package build

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/argonbench/argonbench/internal/source/frozen"
)

// A reference is a directory that a go.mod or go.work takes a module from.
type reference struct {
	file   string // that names it, in the unpacked tree
	module string // that it replaces; empty for a go.work's "use"
	dir    string // as written
}

// readRequirements returns the version of Go that the module or its workspace
// needs. It refuses either if it takes code from outside the archive.
func (t *tree) readRequirements(module *modfile.File) (goVersion string, err error) {
	needs, top := module.Go, t.module.Dir
	references := replacements(filepath.Join(top, "go.mod"), module.Replace)
	if t.module.Workspace != "" {
		work, err := t.readWorkspace()
		if err != nil {
			return "", err
		}
		if frozen.Uses(t.module.Workspace, t.module.Dir) {
			needs, top = work.Go, filepath.Dir(t.module.Workspace)
			references = t.workspaceReferences(work)
		} else {
			t.module.Workspace, t.engine.Workspace = "", "" // it is for other modules
		}
	}
	if _, err := os.Stat(filepath.Join(top, "vendor", "modules.txt")); err == nil {
		references = nil // their code is taken from there
	}
	for _, r := range references {
		if err := t.checkInside(r); err != nil {
			return "", err
		}
	}
	return cmp.Or(needs, &modfile.Go{Version: "1"}).Version, nil
}

// readWorkspace reads the go.work, all of whose modules must be in the archive.
func (t *tree) readWorkspace() (*modfile.WorkFile, error) {
	text, err := os.ReadFile(t.module.Workspace)
	if err != nil {
		return nil, t.explain(err, nil)
	}
	work, err := modfile.ParseWork(t.engine.Workspace, text, nil)
	if err != nil {
		return nil, err
	}
	for _, use := range work.Use {
		if err := t.checkInside(reference{file: t.module.Workspace, dir: use.Path}); err != nil {
			return nil, err
		}
	}
	return work, nil
}

// workspaceReferences lists a go.work's replacements, and those of its modules
// that it does not override.
func (t *tree) workspaceReferences(work *modfile.WorkFile) []reference {
	references := replacements(t.module.Workspace, work.Replace)
	var overridden []string
	for _, r := range work.Replace {
		overridden = append(overridden, r.Old.Path)
	}
	var inherited []reference
	for _, use := range work.Use {
		dir := filepath.Join(filepath.Dir(t.module.Workspace), use.Path)
		if file, err := readGoMod(dir); err == nil { // else the go command says what is wrong
			overridden = append(overridden, file.Module.Mod.Path)
			inherited = append(inherited, replacements(filepath.Join(dir, "go.mod"), file.Replace)...)
		}
	}
	return append(references, slices.DeleteFunc(inherited, func(r reference) bool {
		return slices.Contains(overridden, r.module)
	})...)
}

func replacements(file string, replaces []*modfile.Replace) (references []reference) {
	for _, r := range replaces {
		if modfile.IsDirectoryPath(r.New.Path) {
			references = append(references, reference{file, r.Old.Path, r.New.Path})
		}
	}
	return references
}

func (t *tree) checkInside(r reference) error {
	file, _ := t.pathOf(r.file)
	does := "uses " + r.dir
	if r.module != "" {
		does = "replaces " + r.module + " with " + r.dir
	}
	switch {
	case filepath.IsAbs(r.dir):
		return fmt.Errorf("its %s %s, an absolute path, which a frozen copy cannot follow: "+
			"give a relative one, and not outside the checkout", file, does)
	case !filepath.IsLocal(filepath.Join(filepath.Dir(file), r.dir)):
		return fmt.Errorf("its %s %s, which is outside the checkout and so cannot be frozen: "+
			"move it into the checkout, or vendor it", file, does)
	}
	return nil
}

// pathOf returns the path in the archive of something in the unpacked tree.
func (t *tree) pathOf(name string) (path string, inside bool) {
	path, err := filepath.Rel(t.root, name)
	return path, err == nil && filepath.IsLocal(path)
}
