package bisect

import (
	"errors"
	"slices"

	"github.com/argonbench/argonbench/internal/source/git"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite/compare"
)

// A Plan is fixed before the first step, so that a branch that moves cannot change it.
type Plan struct {
	// Config is that of every step, and gates one pair.
	Config compare.Config `json:"config"`
	// Commits is the first-parent line from the good commit to the bad one.
	Commits []git.Commit `json:"commits"`
}

// A Step is one commit's comparison with the good one.
type Step struct {
	// Commit is a place in Plan.Commits.
	Commit  int     `json:"commit"`
	Outcome Outcome `json:"outcome"`
	// Engine, Finding and Bundle, a folder of the results directory, are set if the commit builds.
	Engine  string           `json:"engine,omitempty"`
	Finding *compare.Finding `json:"finding,omitempty"`
	Bundle  string           `json:"bundle,omitempty"`
	// BuildError is set if it does not.
	BuildError string `json:"build_error,omitempty"`
}

// A Result is a finished search.
type Result struct {
	Plan
	// Steps begins with the bad commit's.
	Steps []Step `json:"steps"`
	// Suspects has the first bad commit, or the several that it is among. It
	// is empty if the regression was not confirmed.
	Suspects []git.Commit `json:"suspects"`
}

// Run confirms the regression, and then searches for it. measure fills in all
// of a step but its outcome.
func (p Plan) Run(measure func(*Step) error, announce func(Step)) (Result, error) {
	r := Result{Plan: p}
	for commit, more := len(p.Commits)-1, true; more; commit, more = r.line().next() {
		step := Step{Commit: commit}
		if err := measure(&step); err != nil {
			return r, err
		}
		if step.Finding == nil && len(r.Steps) == 0 {
			return r, errors.New(step.BuildError)
		}
		r.add(step)
		announce(r.Steps[len(r.Steps)-1])
		if r.Steps[0].Outcome != Bad {
			return r, nil
		}
	}
	good, bad := r.line().bounds()
	r.Suspects = p.Commits[good+1 : bad+1]
	return r, nil
}

// add judges every step anew, since an earlier bad commit changes what is looked for.
func (r *Result) add(step Step) {
	r.Steps = append(r.Steps, step)
	sought := r.firstBad()
	for i, step := range r.Steps {
		r.Steps[i].Outcome = outcome(step.Finding, sought)
	}
}

// outcome does not take every pass for good. A pass rules out only a large
// slowdown, so of commits that share a small one, some pass and some regress by
// chance. One is good only if its interval also rules out the slowdown that is sought.
func outcome(f, sought *compare.Finding) Outcome {
	switch {
	case f == nil:
		return Unbuildable
	case f.Verdict == paired.Regressed:
		return Bad
	case f.Verdict == paired.Passed && (sought == nil || f.High < sought.Ratio):
		return Good
	}
	return Inconclusive
}

// firstBad is the finding of the earliest bad commit, which is the last that was found; or nil.
func (r Result) firstBad() *compare.Finding {
	for _, step := range slices.Backward(r.Steps) {
		if step.Finding != nil && step.Finding.Verdict == paired.Regressed {
			return step.Finding
		}
	}
	return nil
}

func (r Result) line() line {
	l := make(line, len(r.Commits))
	l[0] = Good
	for _, step := range r.Steps {
		l[step.Commit] = step.Outcome
	}
	return l
}

// ExitCode is 0 for one commit, 1 if there is no regression, and otherwise 4.
func (r Result) ExitCode() int {
	switch {
	case len(r.Suspects) == 1:
		return 0
	case r.Steps[0].Outcome == Good:
		return 1
	}
	return 4
}

// Whole reports whether a decoded result has all that its report refers to.
func (r Result) Whole() bool {
	broken := func(s Step) bool {
		return s.Commit < 0 || s.Commit >= len(r.Commits) || (s.Finding == nil) != (s.Outcome == Unbuildable)
	}
	return len(r.Config.Gate) == 1 && len(r.Steps) > 0 && r.Steps[0].Finding != nil && !slices.ContainsFunc(r.Steps, broken) &&
		(len(r.Suspects) == 0 || r.firstBad() != nil)
}
