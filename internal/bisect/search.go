// Package bisect finds the commit that made a metric slower.
package bisect

// An Outcome is what a test says of one commit.
type Outcome string

// The outcomes. The last two say nothing either way.
const (
	Good         Outcome = "good"
	Bad          Outcome = "bad"
	Inconclusive Outcome = "inconclusive"
	Unbuildable  Outcome = "does not build"
)

// A Range holds the first bad commit: it is after Good, and Bad at the latest.
// Both are places in the line of commits.
type Range struct{ Good, Bad int }

// Search narrows a line of commits, of which the first is good and the last
// bad, as far as test allows. It tests no commit twice, and neither of those two.
func Search(commits int, test func(commit int) (Outcome, error)) (Range, error) {
	r, tested := Range{0, commits - 1}, make([]bool, commits)
	for {
		commit, found := r.next(tested)
		if !found {
			return r, nil
		}
		tested[commit] = true
		switch outcome, err := test(commit); {
		case err != nil:
			return r, err
		case outcome == Good:
			r.Good = commit
		case outcome == Bad:
			r.Bad = commit
		}
	}
}

// next picks the middle of the longest untested stretch. Commits that do not
// build come in runs, so the neighbour of one is a poor choice.
func (r Range) next(tested []bool) (commit int, found bool) {
	longest, length := 0, 0
	for i := r.Good + 1; i < r.Bad; i++ {
		if length++; tested[i] {
			length = 0
		}
		if length > longest {
			longest, commit = length, i-length/2
		}
	}
	return commit, longest > 0
}
