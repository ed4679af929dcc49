// Package verify checks a bundle against itself, with nothing but its folder.
package verify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/pipeline"
)

// Findings are what came of checking one bundle.
type Findings struct {
	// Result is raw.json; nil if it could not be read.
	Result suite.Result
	// Raw is that file's content.
	Raw     []byte
	Omitted bundle.Omitted

	Held      []string // what was checked and holds
	Wrong     []string
	Unchecked []string // what could not be checked, and why

	dir string
}

// Bundle checks the bundle in dir, which any of the suites may have written.
// The first of them is taken for Argon's own bundles.
func Bundle(ctx context.Context, dir string, kinds []suite.Kind) *Findings {
	f := &Findings{dir: dir}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		f.wrongf("%s is not a directory", dir)
		return f
	}
	if pipeline.Unfinished(dir) {
		unfinished := errors.New("the run is unfinished: continue it with -resume, or remove its fixtures with clean")
		f.wrongf("%v", cmp.Or(suite.CheckNotFailed(dir), unfinished))
		return f
	}
	readErr := f.read(kinds)
	f.checkSums(ctx)
	if readErr != nil {
		f.wrongf("%v", readErr)
		return f
	}
	f.checkProvenanceCopy()
	sound := f.checkSources(ctx)
	if f.checkSamples() && sound {
		f.checkRenderings()
	}
	if ctx.Err() != nil {
		f.wrongf("%v", context.Cause(ctx))
	}
	return f
}

// Err returns nil if nothing is wrong, and otherwise the first few things that are.
func (f *Findings) Err() error {
	if len(f.Wrong) == 0 {
		return nil
	}
	return fmt.Errorf("%s does not verify:\n    %s", f.dir, strings.Join(f.Wrong[:min(len(f.Wrong), 10)], "\n    "))
}

func (f *Findings) wrongf(format string, args ...any) {
	f.Wrong = append(f.Wrong, fmt.Sprintf(format, args...))
}

// record notes the outcome of one check, and reports whether it held.
func (f *Findings) record(held, prefix string, problems []string) bool {
	for _, problem := range problems {
		f.Wrong = append(f.Wrong, prefix+problem)
	}
	if len(problems) == 0 {
		f.Held = append(f.Held, held)
	}
	return len(problems) == 0
}

func (f *Findings) has(name string) bool {
	_, err := os.Lstat(filepath.Join(f.dir, name))
	return !errors.Is(err, fs.ErrNotExist)
}

func (f *Findings) foreign() bool { return f.Result != nil && f.Result.Head().Foreign() }

func (f *Findings) read(kinds []suite.Kind) (err error) {
	if f.has(bundle.OmittedFile) {
		if err := bundle.ReadJSON(f.dir, bundle.OmittedFile, &f.Omitted); err != nil {
			return err
		}
	}
	if f.Raw, err = bundle.ReadFile(f.dir, bundle.RawFile); err != nil {
		return err
	}
	f.Result, err = Decode(f.Raw, kinds)
	return err
}

// Decode decodes raw.json as the result of the suite that it names. It checks nothing else.
func Decode(raw []byte, kinds []suite.Kind) (suite.Result, error) {
	var label bundle.Label
	if err := json.Unmarshal(raw, &label); err != nil {
		return nil, fmt.Errorf("raw.json: malformed: %w", err)
	}
	name, err := label.SuiteName()
	if err != nil {
		return nil, fmt.Errorf("raw.json: %w", err)
	}
	kind := slices.IndexFunc(kinds, func(k suite.Kind) bool { return k.Name == name })
	if kind < 0 {
		return nil, fmt.Errorf("raw.json: unknown suite %q", name)
	}
	result := kinds[kind].NewResult()
	if err := json.Unmarshal(raw, result); err != nil {
		return nil, fmt.Errorf("raw.json: malformed: %w", err)
	}
	if err := result.Head().Upgrade(); err != nil {
		return nil, fmt.Errorf("raw.json: %w", err)
	}
	return result, nil
}

func (f *Findings) checkSums(ctx context.Context) {
	if f.foreign() && !f.has(bundle.ChecksumFile) {
		f.Unchecked = append(f.Unchecked, "checksums: there is no "+bundle.ChecksumFile)
		return
	}
	problems, err := archive.CheckChecksums(ctx, f.dir)
	if err != nil {
		problems = append(problems, err.Error())
	}
	f.record("checksums: every file is as listed, and there is no other", "", problems)
}

func (f *Findings) checkSamples() bool {
	problems := f.Result.Check()
	header := f.Result.Head()
	if !header.Complete {
		problems = append(problems, "complete is not true")
	}
	if header.FinishedAt.Before(header.StartedAt) {
		problems = append(problems, "it finished before it started")
	}
	if !f.record("samples: their counts and gates are as configured, and they give every summary", "raw.json: ", problems) {
		return false
	}
	f.Unchecked = append(f.Unchecked, f.Result.Outline().Unchecked...)
	return true
}
