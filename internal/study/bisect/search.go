// Package bisect finds the commit that made a metric slower, or made a count of its work grow.
package bisect

import "slices"

// An Outcome is what a test says of one commit.
type Outcome string

// The outcomes. Only the first two say anything either way.
const (
	Good         Outcome = "good"
	Bad          Outcome = "bad"
	Inconclusive Outcome = "inconclusive"
	Unbuildable  Outcome = "does not build"
	skipped      Outcome = "skipped"
	untested     Outcome = ""
)

// A line has each commit's outcome, oldest first. The first is good and the last bad.
type line []Outcome

// bounds returns the first bad commit, and the last good one before it.
func (l line) bounds() (good, bad int) {
	bad = slices.Index(l, Bad)
	for good = bad; l[good] != Good; {
		good--
	}
	return good, bad
}

// next picks the middle of the longest untested stretch within the bounds.
// Commits that do not build come in runs, so the neighbour of one is a poor choice.
func (l line) next() (commit int, found bool) {
	good, bad := l.bounds()
	longest, length := 0, 0
	for i := good + 1; i < bad; i++ {
		if length++; l[i] != untested {
			length = 0
		}
		if length > longest {
			longest, commit = length, i-length/2
		}
	}
	return commit, longest > 0
}
