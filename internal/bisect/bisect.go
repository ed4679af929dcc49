package bisect

import (
	"errors"
	"slices"

	"github.com/argonbench/argonbench/internal/checkout"
	"github.com/argonbench/argonbench/internal/paired"
	"github.com/argonbench/argonbench/internal/suite/compare"
)

// A Plan is fixed before the first step, so that a branch that moves cannot change it.
type Plan struct {
	// Config is that of every step, and gates one pair.
	Config compare.Config `json:"config"`
	// Commits is the first-parent line from the good commit to the bad one.
	Commits []checkout.Commit `json:"commits"`
}

// A Step is one commit's comparison with the good one.
type Step struct {
	// Commit is a place in Plan.Commits.
	Commit  int     `json:"commit"`
	Outcome Outcome `json:"outcome"`
	// Finding and Bundle, a folder of the results directory, are set if the commit builds.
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
	Suspects []checkout.Commit `json:"suspects"`
}

// Run confirms the regression, and then searches for it. measure fills in all
// of a step but its outcome.
func (p Plan) Run(measure func(*Step) error, announce func(Step)) (Result, error) {
	result := Result{Plan: p}
	test := func(commit int) (Outcome, error) {
		step := Step{Commit: commit}
		if err := measure(&step); err != nil {
			return "", err
		}
		if step.Finding == nil && len(result.Steps) == 0 {
			return "", errors.New(step.BuildError)
		}
		step.Outcome = result.outcome(step.Finding)
		result.Steps = append(result.Steps, step)
		announce(step)
		return step.Outcome, nil
	}
	if outcome, err := test(len(p.Commits) - 1); outcome != Bad {
		return result, err
	}
	found, err := Search(len(p.Commits), test)
	result.Suspects = p.Commits[found.Good+1 : found.Bad+1]
	return result, err
}

// outcome does not take every pass for good. A pass rules out only a large
// slowdown, so a commit that has a small one may pass by chance; it is good
// only if its interval also rules out the slowdown that is being looked for.
func (r Result) outcome(f *compare.Finding) Outcome {
	switch {
	case f == nil:
		return Unbuildable
	case f.Verdict == paired.Regressed:
		return Bad
	case f.Verdict == paired.Passed && (len(r.Steps) == 0 || f.High < r.Steps[0].Finding.Ratio):
		return Good
	}
	return Inconclusive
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
	return len(r.Config.Gate) == 1 && len(r.Steps) > 0 && r.Steps[0].Finding != nil && !slices.ContainsFunc(r.Steps, broken)
}
