package gitignore

import (
	"slices"
	"strings"
)

// A Glob is a compiled pattern of Git's, which matches slash-separated paths
// byte by byte. The zero Glob, which a malformed pattern gives, matches nothing.
type Glob struct {
	segments []segment
	fold     bool
}

// A segment matches one name in a path, or, if it is "**", any number of names.
type segment struct {
	tokens   []token
	anyDepth bool
}

// A token matches one byte of a set, or, if it is "*", any run of bytes.
type token struct {
	set  byteSet
	star bool
}

var anyName = segment{tokens: []token{{star: true}}}

// Compile compiles a pattern. With fold, it ignores the case of ASCII letters.
func Compile(pattern string, fold bool) Glob {
	g := Glob{fold: fold}
	for more := true; more; {
		var s segment
		var ok bool
		if s.tokens, pattern, ok = readTokens(pattern, fold); !ok {
			return Glob{}
		}
		s.anyDepth = len(s.tokens) > 1 && !slices.ContainsFunc(s.tokens, func(t token) bool { return !t.star })
		if s.anyDepth && !strings.HasPrefix(pattern, "/") {
			g.segments = append(g.segments, anyName) // only "**/" may match no name at all
		}
		g.segments = append(g.segments, s)
		_, pattern, more = strings.Cut(pattern, "/")
	}
	return g
}

// readTokens reads a pattern up to its first slash outside brackets.
func readTokens(pattern string, fold bool) (tokens []token, rest string, ok bool) {
	for pattern != "" && pattern[0] != '/' && !strings.HasPrefix(pattern, `\/`) {
		var t token
		c := pattern[0]
		pattern = pattern[1:]
		switch {
		case c == '*':
			t.star = true
		case c == '?':
			t.set.invert()
		case c == '[':
			if t.set, pattern, ok = readBracket(pattern, fold); !ok {
				return nil, "", false
			}
		case c == '\\' && pattern == "":
			return nil, "", false
		case c == '\\':
			t.set.add(pattern[0])
			pattern = pattern[1:]
		case fold:
			t.set.add(lower(c))
		default:
			t.set.add(c)
		}
		tokens = append(tokens, t)
	}
	return tokens, pattern, true
}

// Match reports whether the whole of path matches.
func (g Glob) Match(path string) bool { return g.matchNames(strings.Split(path, "/")) }

func (g Glob) matchNames(names []string) bool {
	return matchRuns(len(g.segments), len(names),
		func(p int) bool { return g.segments[p].anyDepth },
		func(p, n int) bool { return g.matchName(g.segments[p].tokens, names[n]) })
}

func (g Glob) matchName(tokens []token, name string) bool {
	return matchRuns(len(tokens), len(name),
		func(p int) bool { return tokens[p].star },
		func(p, n int) bool {
			if g.fold {
				return tokens[p].set.has(lower(name[n]))
			}
			return tokens[p].set.has(name[n])
		})
}

// matchRuns matches a sequence against a pattern whose parts each match either
// one item or any run of items. Only the latest run is ever retried, so no
// pattern takes exponential time.
func matchRuns(parts, items int, isRun func(part int) bool, matches func(part, item int) bool) bool {
	part, item := 0, 0
	run, runEnd := -1, 0
	for part < parts || item < items {
		switch {
		case part < parts && isRun(part):
			run, runEnd = part, item
			part++
		case part < parts && item < items && matches(part, item):
			part, item = part+1, item+1
		case run >= 0 && runEnd < items:
			runEnd++
			part, item = run+1, runEnd
		default:
			return false
		}
	}
	return true
}

// Fold lowers the ASCII letters of a path, as core.ignoreCase does.
func Fold(path string) string {
	folded := []byte(path)
	for i, c := range folded {
		folded[i] = lower(c)
	}
	return string(folded)
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
