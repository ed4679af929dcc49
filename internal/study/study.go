// Package study runs several comparisons that together answer one question.
//
// A study's directory is a run directory with a folder under steps/ for each comparison,
// which is a whole run of its own. A study decides each step from the results of the
// earlier ones alone, so to resume it is to replay it: finished steps cost nothing.
package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/page/html"
	"github.com/argonbench/argonbench/internal/runner"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/atomicfile"
	"github.com/argonbench/argonbench/pipeline"
)

// A Kind is one kind of study.
type Kind struct {
	// Name is that of its command, and is listed in Names. Its conclusion is kept as NAME.json.
	Name string
	// Stages reads s.Plan.Config, and returns the work. The last stage calls s.Conclude.
	Stages func(s *Study) ([]pipeline.Stage, error)
	// Extends lets a study start in the directory of an earlier one, whose steps then serve again.
	Extends bool
}

// A Study is an open study directory.
type Study struct {
	*pipeline.Run
	// Plan is what was asked. Its Subject engine is the checkout that all steps read.
	Plan   suite.Plan
	Runner *runner.Runner
}

// Start runs a study in a new directory, or in one that it extends.
func (k Kind) Start(ctx context.Context, r *runner.Runner, plan suite.Plan, dir string) error {
	if k.Extends && In(dir) == k.Name {
		return k.extend(ctx, r, plan, dir)
	}
	directory, err := runner.Create(dir, plan)
	if err != nil {
		return err
	}
	defer directory.Close()
	return k.execute(ctx, &Study{directory, plan, r})
}

// Resume continues the study in dir, as runner.Runner.Resume does a run.
func (k Kind) Resume(ctx context.Context, r *runner.Runner, dir string, accept func(suite.Plan) error) error {
	if concluded(dir, k.Name) {
		return k.acceptFinished(r, dir, accept)
	}
	directory, plan, err := runner.Open(dir)
	if err != nil {
		return err
	}
	defer directory.Close()
	if plan.Suite != k.Name {
		return cmp.Or(Refuse(dir), runner.Usagef(
			"that is a run of the %s suite, not a search: continue it with run -resume", plan.Suite))
	}
	if err := accept(plan); err != nil {
		return err
	}
	s := &Study{directory, plan, r}
	if err := handOverIfOther(ctx, r, s.Path(), s.Close); err != nil {
		return err
	}
	return k.execute(ctx, s)
}

// acceptFinished has accept judge the command of a study that has nothing left to do.
func (k Kind) acceptFinished(r *runner.Runner, dir string, accept func(suite.Plan) error) error {
	plan := suite.Plan{Suite: k.Name}
	err := bundle.ReadJSON(dir, commandFile, &plan.Command)
	if err == nil {
		err = accept(plan)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // the first release kept no command
		return err
	}
	r.Progress.Logf("the search had already finished")
	return nil
}

// handOverIfOther leaves the study to the version of argonbench that began it.
func handOverIfOther(ctx context.Context, r *runner.Runner, studyDir string, release func() error) error {
	steps, err := stepDirs(studyDir)
	for _, dir := range steps {
		var began bundle.Provenance
		if bundle.ReadJSON(dir, bundle.ProvenanceFile, &began) == nil {
			return r.HandOverIfOther(ctx, dir, began, release)
		}
	}
	return err
}

func (k Kind) execute(ctx context.Context, s *Study) error {
	stages, err := k.Stages(s)
	if err != nil {
		return err
	}
	if err = s.Execute(ctx, stages); err != nil && pipeline.Unfinished(s.Path()) && !s.failedForGood(err) {
		err = fmt.Errorf("%w\nFinished steps are kept. To go on with the whole search: argonbench %s -resume %s",
			err, k.Name, runner.Pastable(s.Path()))
	}
	return err
}

// failedForGood reports whether a step has met a wrong answer, now or in an earlier process.
func (s *Study) failedForGood(err error) bool {
	steps, _ := stepDirs(s.Path()) // if they cannot be listed, none is known to have failed
	return suite.IsWrong(err) || slices.ContainsFunc(steps, func(dir string) bool { return suite.CheckNotFailed(dir) != nil })
}

// Conclude writes the report and the result, and seals the directory.
func (s *Study) Conclude(document page.Document, result any) error {
	return s.Seal(func() error {
		return cmp.Or(
			atomicfile.WriteJSON(s.Path(commandFile), s.Plan.Command),
			Write(s.Path(), s.Plan.Suite, document, result))
	})
}

// Write writes the report and the result of the named study into dir.
func Write(dir, name string, document page.Document, result any) error {
	web, err := html.Render(document)
	if err != nil {
		return err
	}
	return cmp.Or(
		atomicfile.Write(filepath.Join(dir, bundle.MarkdownFile), document.Markdown()),
		atomicfile.Write(filepath.Join(dir, bundle.HTMLFile), web),
		atomicfile.WriteJSON(filepath.Join(dir, resultFile(name)), result))
}

// ReadResult decodes what Conclude wrote in dir.
func (k Kind) ReadResult(dir string, result interface{ Whole() bool }) error {
	if err := bundle.ReadJSON(dir, resultFile(k.Name), result); err != nil {
		return err
	}
	if !result.Whole() {
		return fmt.Errorf("%s/%s is damaged: it does not hold a finished search", runner.Shown(dir), resultFile(k.Name))
	}
	return nil
}
