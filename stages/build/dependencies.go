package build

import (
	"context"
	"fmt"
	"path"
	"runtime/debug"
	"strings"

	"github.com/argonbench/argonbench/internal/source/gobuild"
)

// listFormat prints a module as describe does.
const listFormat = `{{.Path}} {{if .Main}}.{{else if .Replace}}{{.Replace.Path}} {{.Replace.Version}}{{else}}{{.Version}}{{end}}`

// checkDependencies fails if any module in a binary is not the one that the
// engine's own go.mod selects.
func checkDependencies(ctx context.Context, tree gobuild.Go, info *debug.BuildInfo) error {
	args := []string{"list", "-m", "-e", "-f", listFormat}
	for _, dependency := range info.Deps {
		args = append(args, dependency.Path)
	}
	listing, err := tree.Output(ctx, args...)
	if err != nil {
		return err
	}
	selected := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		module, source, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(source, ".") {
			source = path.Clean(source)
		}
		selected[module] = source
	}
	for _, dependency := range info.Deps {
		if linked := describe(dependency); linked != selected[dependency.Path] {
			return fmt.Errorf("the adapter holds %s at %q, but the engine's go.mod selects %q", dependency.Path, linked, selected[dependency.Path])
		}
	}
	return nil
}

// describe says where a module came from: a version, another module, or a
// folder of the frozen tree.
func describe(module *debug.Module) string {
	switch r := module.Replace; {
	case r == nil:
		return module.Version
	case strings.HasPrefix(r.Path, "."):
		return path.Clean("./" + strings.TrimPrefix(r.Path, "../"+engineDir))
	default:
		return r.Path + " " + r.Version
	}
}
