package build

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/argonbench/argonbench/internal/source/frozen"
)

const (
	// engineDir is the frozen engine's folder, beside the adapter's. The path
	// between them is relative, so that the binary does not depend on where it was built.
	engineDir   = "engine"
	protocolDir = "internal/engine/protocol"
)

// writeAdapterModule makes a module of the adapter, the protocol, and the
// engine's own requirements. In the suite's module, version selection would
// raise the engine's dependencies to ours, and measure other code than was released.
func writeAdapterModule(dir, tree string, engine *modfile.File, adapterFile string) error {
	goMod, err := adapterGoMod(engine)
	if err != nil {
		return err
	}
	goSum, err := os.ReadFile(filepath.Join(tree, "go.sum"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	adapter, err := fs.ReadFile(frozen.Embedded, adapterFile)
	if err != nil {
		return err
	}
	// Its build constraint keeps it out of our own module; here it must count.
	adapter = adapter[slices.Index(adapter, '\n'):]
	files := map[string][]byte{"go.mod": goMod, "go.sum": goSum, "main.go": adapter}
	names, err := fs.Glob(frozen.Embedded, protocolDir+"/*.go")
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !frozen.InSuite(name) }) {
		content, readErr := fs.ReadFile(frozen.Embedded, name)
		files[name], err = content, cmp.Or(err, readErr)
	}
	err = cmp.Or(err, os.MkdirAll(filepath.Join(dir, protocolDir), 0o755))
	for name, content := range files {
		err = cmp.Or(err, os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
	return err
}

// adapterGoMod is the engine's go.mod, turned into that of a module that requires it.
func adapterGoMod(engine *modfile.File) ([]byte, error) {
	text, err := engine.Format()
	if err != nil {
		return nil, err
	}
	file, err := modfile.Parse("go.mod", text, nil) // a copy to edit
	if err != nil {
		return nil, err
	}
	enginePath := engine.Module.Mod.Path
	_, major, _ := module.SplitPathVersion(enginePath)
	for _, r := range engine.Replace {
		if modfile.IsDirectoryPath(r.New.Path) {
			err = cmp.Or(err, file.AddReplace(r.Old.Path, r.Old.Version, path.Join("..", engineDir, r.New.Path), ""))
		}
	}
	for _, tool := range engine.Tool {
		err = cmp.Or(err, file.DropTool(tool.Path))
	}
	// The module takes our name, so that the adapter's import of the protocol holds.
	err = cmp.Or(err,
		file.AddModuleStmt(frozen.Module),
		file.AddRequire(enginePath, cmp.Or(module.PathMajorPrefix(major), "v0")+".0.0"),
		file.AddReplace(enginePath, "", path.Join("..", engineDir), ""),
	)
	if err != nil {
		return nil, err
	}
	file.Cleanup()
	return file.Format()
}

// checkReplacements refuses a go.mod that takes code from outside the frozen tree.
func checkReplacements(file *modfile.File) error {
	for _, r := range file.Replace {
		if modfile.IsDirectoryPath(r.New.Path) && !filepath.IsLocal(r.New.Path) {
			return fmt.Errorf("its go.mod replaces %s with %s, which is outside the checkout and so cannot be frozen", r.Old.Path, r.New.Path)
		}
	}
	return nil
}
