package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/page/html"
	"github.com/argonbench/argonbench/internal/study/bisect"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/compare"
	"github.com/argonbench/argonbench/internal/sys/atomicfile"
	"github.com/argonbench/argonbench/pipeline"
)

// A search is a run directory with one comparison in it for each step. Given
// the steps' results the search is a pure function, so to resume is to replay it.
type search struct {
	*app
	bisect.Plan
	directory *pipeline.Run
	asked     suite.Plan
}

func (a *app) bisect(ctx context.Context, directory *pipeline.Run, plan suite.Plan) error {
	s := &search{app: a, directory: directory, asked: plan}
	if err := json.Unmarshal(plan.Config, &s.Plan); err != nil {
		return err
	}
	// One version of the suite measures every step: the one that began.
	var began bundle.Provenance
	first := directory.Path(s.folder(len(s.Commits) - 1))
	if bundle.ReadJSON(first, bundle.ProvenanceFile, &began) == nil && isOtherSuite(ctx, began) {
		return a.handOver(ctx, first, began, directory.Close)
	}
	// A new search whose ends do not build has nothing to keep.
	err := directory.Execute(ctx, []pipeline.Stage{
		{Name: "prepare", Preparatory: true, Run: s.prepare},
		{Name: bisectName, Run: s.run},
	})
	if err == nil {
		return a.summarizeBisect(directory.Path())
	}
	if pipeline.Unfinished(directory.Path()) {
		err = fmt.Errorf("%w\nFinished steps are kept. To go on with the whole search: argonbench bisect -resume %s", err, shown(directory.Path()))
	}
	return err
}

// prepare builds both ends.
func (s *search) prepare(ctx context.Context) error {
	return s.compare(ctx, len(s.Commits)-1, "build")
}

func (s *search) run(ctx context.Context) error {
	result, err := s.Run(func(step *bisect.Step) error { return s.measure(ctx, step) }, func(step bisect.Step) {
		s.progress.Logf("bisect    %s: %s", page.Printable(bisect.Name(s.Commits[step.Commit])), step.Outcome)
	})
	if err != nil {
		return err
	}
	document := result.Document()
	web, err := html.Render(document)
	if err != nil {
		return err
	}
	return s.directory.Seal(func() error {
		return cmp.Or(
			atomicfile.Write(s.directory.Path(bundle.MarkdownFile), document.Markdown()),
			atomicfile.Write(s.directory.Path(bundle.HTMLFile), web),
			atomicfile.WriteJSON(s.directory.Path(bisectFile), result))
	})
}

func (s *search) folder(commit int) string {
	return fmt.Sprintf("%s/%.12s", stepsDir, s.Commits[commit].Hash)
}

func (s *search) measure(ctx context.Context, step *bisect.Step) error {
	folder := s.folder(step.Commit)
	if kept, err := s.directory.Load(folder, step); kept || err != nil {
		return err
	}
	s.progress.Logf("bisect    testing %s", page.Printable(bisect.Name(s.Commits[step.Commit])))
	err := s.compare(ctx, step.Commit, lastStage)
	if errors.Is(err, suite.ErrNoBuild) {
		// It is the commit's fault only if the good one still builds, and it then fails again.
		if err := s.checkToolchain(ctx); err != nil {
			return err
		}
		err = s.compare(ctx, step.Commit, lastStage)
	}
	switch {
	case errors.Is(err, suite.ErrNoBuild):
		step.BuildError = s.scrubber.Portable(err.Error())
	case err != nil:
		return fmt.Errorf("commit %.12s: %w", s.Commits[step.Commit].Hash, err)
	default:
		result, err := readResult(s.directory.Path(folder))
		if err != nil {
			return err
		}
		step.Engine, step.Bundle = result.Head().Provenance.Engine.Name, folder
		step.Finding = &result.(*compare.Result).Gated()[0]
	}
	return s.directory.Save(folder, step)
}

// compare runs a commit's comparison up to a stage, from wherever it had got to.
func (s *search) compare(ctx context.Context, commit int, until string) error {
	dir := s.directory.Path(s.folder(commit))
	var err error
	if sealed(dir) || pipeline.Unfinished(dir) {
		_, err = s.resume(ctx, &runFlags{all: new(flag.FlagSet), results: &localValue{}, resume: &localValue{value: dir}}, until)
	} else {
		err = s.startAnew(ctx, commit, dir, until)
	}
	if errors.Is(err, suite.ErrNoBuild) {
		return errors.Join(err, os.RemoveAll(dir)) // nothing was measured, and no fixture made
	}
	return err
}

func (s *search) checkToolchain(ctx context.Context) error {
	if err := s.startAnew(ctx, 0, s.directory.Work("control"), "build"); err != nil {
		return fmt.Errorf("the good commit no longer builds, so the fault is this machine's and not a commit's: %w", err)
	}
	return nil
}

// startAnew starts a commit's comparison with the good one, as compare would.
func (s *search) startAnew(ctx context.Context, commit int, dir, until string) error {
	path, good, tested := s.asked.Engines[bundle.Subject].Path, s.Commits[0].Hash, s.Commits[commit].Hash
	shared := slices.DeleteFunc(slices.Clone(s.asked.Command[2:]), func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return name == "-good" || name == "-bad" || name == "-metric"
	})
	config, err := json.Marshal(s.Config)
	if err := cmp.Or(err, os.RemoveAll(dir)); err != nil { // a kill can leave a directory with no journal
		return err
	}
	return s.start(ctx, suite.Plan{
		Suite: compare.Kind.Name, Config: config, Local: s.asked.Local,
		Engines: map[bundle.Side]suite.Checkout{bundle.Subject: {Path: path, Ref: tested}, bundle.Base: {Path: path, Ref: good}},
		Command: append([]string{"argonbench", compare.Kind.Name, "-base=" + good, "-ref=" + tested, "-gate=" + s.Config.Gate[0].Metric}, shared...),
	}, dir, until)
}
