// Package gitignore decides which paths Git's ignore rules exclude.
package gitignore

import (
	"slices"
	"strings"
)

// Rules are the rules that hold in one directory. The zero Rules ignore nothing.
type Rules struct {
	FoldCase   bool     // core.ignoreCase
	files      [][]rule // weakest first
	everything bool
}

type rule struct {
	glob     Glob
	depth    int  // of the directory whose file it came from
	anchored bool // matches the path below that directory, not just the last name
	negated  bool
	dirOnly  bool
}

// With returns the rules together with those of one more ignore file, which
// override them. The file's patterns start at dir, which is "" for the root and
// else ends with a slash.
func (r Rules) With(dir, text string) Rules {
	var file []rule
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = trimSpaces(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		if line != "" && line[0] != '#' {
			file = append(file, newRule(dir, line, r.FoldCase))
		}
	}
	r.files = append(slices.Clip(r.files), file)
	return r
}

// One returns rules of a single pattern, in which "#" and spaces mean only themselves.
func One(dir, pattern string, foldCase bool) Rules {
	return Rules{FoldCase: foldCase, files: [][]rule{{newRule(dir, pattern, foldCase)}}}
}

func newRule(dir, pattern string, foldCase bool) rule {
	r := rule{depth: strings.Count(dir, "/")}
	pattern, r.negated = strings.CutPrefix(pattern, "!")
	pattern, r.dirOnly = strings.CutSuffix(pattern, "/")
	r.anchored = strings.Contains(pattern, "/")
	r.glob = Compile(strings.TrimPrefix(pattern, "/"), foldCase)
	return r
}

// Everything returns the rules of an excluded directory, below which no later
// rule can include a path again.
func (r Rules) Everything() Rules {
	r.everything = true
	return r
}

// trimSpaces drops the trailing spaces that no backslash protects.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`))
	if backslashes%2 == 1 && trimmed != line {
		return trimmed + " "
	}
	return trimmed
}

// Ignores reports whether a path in the rules' directory is excluded.
func (r Rules) Ignores(path string, isDir bool) bool {
	if r.everything {
		return true
	}
	names := strings.Split(path, "/")
	for _, file := range slices.Backward(r.files) {
		for _, rule := range slices.Backward(file) {
			if rule.matches(names, isDir) {
				return !rule.negated
			}
		}
	}
	return false
}

func (r rule) matches(names []string, isDir bool) bool {
	switch {
	case r.dirOnly && !isDir:
		return false
	case r.anchored:
		return r.glob.matchNames(names[r.depth:])
	}
	return r.glob.matchNames(names[len(names)-1:])
}
