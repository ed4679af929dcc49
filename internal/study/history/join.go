package history

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/stats/changepoint"
)

// leastShift is the smallest change in a noisy line that is named. It is compare's default.
const leastShift = 1.05

// join puts the records in order of time, and their figures on lines.
func join(records []record) *Result {
	slices.SortStableFunc(records, func(a, b record) int { return a.StartedAt.Compare(b.StartedAt) })
	r := &Result{Shifts: []Shift{}}
	timing, working := groups{kind: "group"}, groups{kind: "workload"}
	placeOf := map[Topic]int{}
	for i, record := range records {
		r.Revisions = append(r.Revisions, record.Revision)
		for _, line := range record.lines {
			if line.Exact {
				line.Group = working.add(record.working, record.Bundle)
			} else {
				line.Group = timing.add(record.timing, record.Bundle)
			}
			point := line.Points[0]
			if _, known := placeOf[line.Topic]; !known {
				placeOf[line.Topic], line.Points = len(r.Lines), nil
				r.Lines = append(r.Lines, line)
			}
			joined := &r.Lines[placeOf[line.Topic]]
			point.Revision = i
			joined.Points = append(joined.Points, point)
		}
	}
	for i, line := range r.Lines {
		if line.Exact && len(working.first) == 1 || !line.Exact && len(timing.first) == 1 {
			r.Lines[i].Group = ""
		}
	}
	r.Apart = slices.Concat(timing.reasons, working.reasons)
	r.findShifts()
	return r
}

// groups numbers each different set of conditions.
type groups struct {
	kind    string
	first   []conditions
	folders []string // the first bundle of each group
	reasons []string
	last    int // the group that was asked for last, which most often is asked for again
}

func (g *groups) add(c conditions, folder string) (name string) {
	if len(g.first) == 0 || !maps.Equal(g.first[g.last], c) {
		g.last = slices.IndexFunc(g.first, func(known conditions) bool { return maps.Equal(known, c) })
	}
	if g.last < 0 || len(g.first) == 0 {
		g.reasons = append(g.reasons, g.reason(c, folder)...)
		g.last, g.first, g.folders = len(g.first), append(g.first, c), append(g.folders, folder)
	}
	return fmt.Sprintf("%s %d", g.kind, g.last+1)
}

// reason says how new conditions differ from the most similar ones so far.
func (g *groups) reason(c conditions, folder string) []string {
	if len(g.first) == 0 {
		return nil
	}
	nearest, fields := 0, differing(g.first[0], c)
	for i, known := range g.first {
		if other := differing(known, c); len(other) < len(fields) {
			nearest, fields = i, other
		}
	}
	if slices.Contains(fields, "Suite") {
		fields = []string{"Suite"}
	}
	return []string{fmt.Sprintf("%s begins %s %d. It differs from %s (%[2]s %[5]d), or is not known to agree, in: %s.",
		folder, g.kind, len(g.first)+1, g.folders[nearest], nearest+1, strings.Join(fields, "; "))}
}

func differing(a, b conditions) []string {
	both := maps.Clone(a)
	maps.Copy(both, b)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(field string) bool { return a[field] == b[field] })
}

// searchable reports whether a noisy line is long enough to tell a step from its noise.
func (l Line) searchable() bool {
	return !l.Exact && len(l.Points) >= changepoint.LeastValues &&
		!slices.ContainsFunc(l.Points, func(p Point) bool { return p.Value <= 0 })
}

func (r *Result) findShifts() {
	var searched int
	for _, line := range r.Lines {
		if line.searchable() {
			searched++
		}
	}
	for _, line := range r.Lines {
		if line.Exact {
			r.findCountShifts(line)
		} else if line.searchable() {
			r.findSteps(line, searched)
		}
	}
	slices.SortStableFunc(r.Shifts, func(a, b Shift) int { return a.Revision - b.Revision })
}

func (r *Result) findCountShifts(line Line) {
	for i := 1; i < len(line.Points); i++ {
		if change := line.change(i-1, i); size(change.Ratio) > 1+bundle.CountTolerance {
			shift := r.newShift(line, line.Points[i-1].Revision, line.Points[i].Revision, change)
			shift.Explanation = line.countText(i-1, i)
			r.Shifts = append(r.Shifts, shift)
		}
	}
}

// findSteps searches one of several lines, which share one chance of a false alarm.
func (r *Result) findSteps(line Line, searched int) {
	logs := make([]float64, len(line.Points))
	for i, point := range line.Points {
		logs[i] = math.Log(point.Value)
	}
	for _, step := range changepoint.Find(logs, math.Log(leastShift), searched) {
		change := Change{math.Exp(step.Size), math.Exp(step.Size - step.Margin), math.Exp(step.Size + step.Margin)}
		from, to := line.Points[step.At-1].Revision, line.Points[step.At].Revision
		shift := r.newShift(line, from, to, change)
		shift.Explanation = fmt.Sprintf("The %d results from %s on differ from the %d before. The place may be off by a few results. %s",
			step.After, shift.Bundle, step.Before, r.cause(from, to))
		r.Shifts = append(r.Shifts, shift)
	}
}

// cause says what is known of a step that no comparison has confirmed.
func (r *Result) cause(from, to int) string {
	before, after := r.Revisions[from], r.Revisions[to]
	switch {
	case before.Disturbed != after.Disturbed:
		return "The host was busy with other work on one side of it, which may be the cause."
	case before.Commit == "":
		return "The bundles name no commit."
	case before.Commit == after.Commit:
		return "The commit is the same on both sides, so look at the commits nearby, and at the machine."
	}
	return fmt.Sprintf("To confirm it and see why: argonbench compare -engine PATH -base %.12s -ref %.12s", before.Commit, after.Commit)
}
