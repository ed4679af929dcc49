// Package build is the stage that compiles each engine's adapter, from the
// frozen archives alone.
package build

import (
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/engine/argon"
	"github.com/argonbench/argonbench/internal/source/frozen"
	"github.com/argonbench/argonbench/internal/source/gobuild"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/pipeline"
)

// Stage returns the stage.
func Stage(run *suite.Run, s suite.Suite) pipeline.Stage {
	return pipeline.Stage{Name: "build", Preparatory: true, Run: func(ctx context.Context) error {
		for _, side := range run.Provenance.Sides() {
			if err := buildEngine(ctx, run, side); err != nil {
				return err
			}
		}
		run.Provenance.Programs = nil
		if s.Build != nil {
			if err := s.Build(ctx); err != nil {
				return err
			}
		}
		compareWithOriginal(run)
		return run.SaveProvenance()
	}}
}

func buildEngine(ctx context.Context, run *suite.Run, side bundle.Side) error {
	engine, _ := run.Provenance.Of(side)
	scratch := run.Work("build")
	if err := os.RemoveAll(scratch); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	tree := gobuild.Go{Dir: filepath.Join(scratch, engineDir), Temp: filepath.Join(scratch, "tmp")}
	if _, err := run.Sources().Unpack(ctx, engine.ArchiveSHA256, tree.Dir); err != nil {
		return err
	}
	target, err := recognise(ctx, tree)
	if err == nil {
		engine.Name = target.engine
		run.Progress.Logf("build     %s", engine.Label())
		err = target.module.Build(ctx, target.pkg, run.Adapter(side))
	}
	if ctx.Err() != nil {
		return context.Cause(ctx) // which is not the engine's fault
	}
	if err != nil {
		return fmt.Errorf("%w at %s: %w", suite.ErrNoBuild, engine.Revision(), err)
	}
	record, err := inspect(ctx, tree, run.Adapter(side))
	run.Provenance.Set(side, engine, record)
	return err
}

// A target is an adapter that is ready to be compiled.
type target struct {
	engine string
	module gobuild.Go
	pkg    string
}

// recognise tells an engine by the module path in its go.mod.
func recognise(ctx context.Context, tree gobuild.Go) (target, error) {
	text, err := os.ReadFile(filepath.Join(tree.Dir, "go.mod"))
	if errors.Is(err, fs.ErrNotExist) {
		return target{}, errors.New("it has no go.mod, so it is a checkout of neither Argon nor argonbench")
	} else if err != nil {
		return target{}, err
	}
	file, err := modfile.Parse("go.mod", text, nil)
	if err != nil {
		return target{}, err
	}
	var t target
	switch path := modfile.ModulePath(text); {
	case path == frozen.Module:
		t = target{bundle.Baseline, tree, "./" + bundle.BaselineAdapter}
	case argon.Recognises(path):
		t = target{bundle.Argon, gobuild.Go{Dir: filepath.Join(tree.Dir, "..", "adapter"), Temp: tree.Temp}, "."}
		if err := argon.CheckVersion(tree.Dir, path); err != nil {
			return t, err
		}
		if err := writeAdapterModule(t.module.Dir, tree.Dir, file, argon.AdapterFile); err != nil {
			return t, err
		}
	default:
		return t, fmt.Errorf("its module %q is no known engine: expected %s or %s", path, argon.Module, frozen.Module)
	}
	if err := checkReplacements(file); err != nil || file.Go == nil {
		return t, err
	}
	return t, tree.Require(ctx, file.Go.Version)
}

// inspect checks a built adapter's dependencies, and describes it.
func inspect(ctx context.Context, tree gobuild.Go, binary string) (*bundle.Build, error) {
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return nil, err
	}
	if err := checkDependencies(ctx, tree, info); err != nil {
		return nil, err
	}
	content, err := os.ReadFile(binary)
	return &bundle.Build{
		Method:       "an adapter on the frozen source and the engine's own go.mod: " + gobuild.Method,
		GoVersion:    fmt.Sprintf("go version %s %s/%s", info.GoVersion, runtime.GOOS, runtime.GOARCH),
		BinarySHA256: frozen.SHA256(content),
		ModuleInfo:   info.String(),
	}, err
}

func compareWithOriginal(run *suite.Run) {
	switch original := run.Plan.Original; {
	case original == nil:
	case slices.Equal(original.Record.Binaries, run.Provenance.Binaries()):
		run.Progress.Logf("build     byte-identical to the original's binary")
	default:
		run.Progress.Logf("build     not byte-identical to the original's binary")
	}
}
