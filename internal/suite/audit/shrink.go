package audit

import (
	"iter"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
)

// shrink cuts a failing program down until no single cut leaves it failing, or until try
// says to stop. try returns the steps up to the failure, or nil if there was none.
//
// Property-testing libraries shrink the random bits behind a program, in thousands
// of tries. A try here takes about a second, so this works on the steps themselves.
func shrink(steps program, lenient bool, try func(program) (failing program, stop bool)) program {
	tried := map[string]bool{steps.String(): true}
	for improved := true; improved; {
		improved = false
		for candidate := range cuts(&steps) {
			candidate = feasible(candidate, lenient)
			text := candidate.String()
			if tried[text] || !slices.ContainsFunc(candidate, func(s step) bool { return s.verb == "import" }) {
				continue
			}
			tried[text] = true
			failing, stop := try(candidate)
			if failing != nil {
				steps, improved = failing, true
			}
			if stop {
				return steps
			}
		}
	}
	return steps
}

// cuts yields smaller programs, the boldest first. The program may get shorter meanwhile.
func cuts(steps *program) iter.Seq[program] {
	return func(yield func(program) bool) {
		for _, s := range slices.Backward(slices.Clone(*steps)) {
			if s.verb != "fork" && s.verb != "checkout" {
				continue
			}
			for _, name := range s.branches {
				if !yield(steps.withoutBranch(name)) {
					return
				}
			}
		}
		for size := len(*steps) / 2; size > 0; size /= 2 {
			for end := len(*steps); end > 0; end = min(end-size, len(*steps)) {
				if !yield(slices.Delete(slices.Clone(*steps), max(0, end-size), end)) {
					return
				}
			}
		}
		plainerSteps(steps, yield)
	}
}

// plainerSteps yields the program with each step in turn made plainer.
func plainerSteps(steps *program, yield func(program) bool) {
	for i := 0; i < len(*steps); i++ { //nolint:intrange // the length may fall in the loop
		for _, plainer := range (*steps)[i].plainer() {
			if i < len(*steps) && (*steps)[i].verb == plainer.verb && !yield(slices.Replace(slices.Clone(*steps), i, i+1, plainer)) {
				return
			}
		}
	}
}

// withoutBranch leaves out a branch's steps, and gives its forks to its parent.
func (p program) withoutBranch(name string) (kept program) {
	var parent string
	for _, s := range p {
		creates := s.verb == "fork" || s.verb == "checkout"
		if creates && s.word == name {
			s.word = parent
		}
		if i := slices.Index(s.branches, name); i >= 0 {
			if creates {
				parent = s.word
			}
			if s.branches = slices.Delete(slices.Clone(s.branches), i, i+1); len(s.branches) == 0 {
				continue
			}
		}
		kept = append(kept, s)
	}
	return kept
}

// plainer returns the step with a lower count, or with one field or branch fewer.
func (s step) plainer() (steps []step) {
	for _, count := range slices.Compact([]int{s.count / 2, 1}) {
		if smaller := s; 0 < count && count < s.count {
			smaller.count = count
			steps = append(steps, smaller)
		}
	}
	for i := range s.branches {
		if fewer := s; len(s.branches) > 1 && strings.HasSuffix(verbs[s.verb].operands, "BRANCHES") {
			fewer.branches = slices.Delete(slices.Clone(s.branches), i, i+1)
			steps = append(steps, fewer)
		}
	}
	var fields bson.D
	_ = bson.Unmarshal(s.document, &fields) // a step without a document has none
	for i, field := range fields {
		if fewer := s; field.Key != "_id" {
			fewer.document = marshal(slices.Delete(slices.Clone(fields), i, i+1))
			steps = append(steps, fewer)
		}
	}
	return steps
}
