package gitignore

import (
	"strings"
	"testing"
)

// Package git compares random rules with Git. These cases show the syntax.
func TestIgnores(t *testing.T) {
	for _, c := range []struct {
		rules, path string
		want        bool
	}{
		{"*.o", "a/b.o", true},
		{"/*.o", "a/b.o", false},
		{"*.o\n!b.o", "a/b.o", false},
		{"a/", "a", false},
		{"a/", "a/", true},
		{"a/**", "a/", false},
		{"a/**/z", "a/z", true},
		{"a/**/z", "a/b/c/z", true},
		{"x[!a]", "xb", true},
		{"x[a", "x[a", false},
		{`a\  `, "a ", true},
		{strings.Repeat("*a", 50) + "b", strings.Repeat("a", 200), false},
		{strings.Repeat("**/a/", 50) + "b", strings.Repeat("a/", 200), false},
	} {
		path, isDir := strings.CutSuffix(c.path, "/")
		if got := (Rules{}).With("", c.rules).Ignores(path, isDir); got != c.want {
			t.Errorf("%q on %q: got %t", c.rules, c.path, got)
		}
	}
}

// Whatever the rules, a lookup ends, a later rule for everything overrides them,
// and a name whose every byte is escaped matches itself.
func FuzzIgnores(f *testing.F) {
	for _, seed := range [][2]string{
		{"*.o\n!b.o\n", "a/b.o"},
		{"\ufeff/a/**/z\r\n", "a/b/z"},
		{"x[!a-c[:digit:]\\]]", "xd"},
		{"a\\ \n\\#b\n\\", "a "},
		{"**/*a*a*b/", "aa/ab"},
		{"[[:", "["},
		{"a\\/b", "a/b"},
		{"[z-a]", "Z"},
	} {
		f.Add(seed[0], seed[1], false)
		f.Add(seed[0], seed[1], true)
	}
	f.Fuzz(func(t *testing.T, text, path string, fold bool) {
		rules := Rules{FoldCase: fold}.With("", text).With("dir/", text)
		path = "dir/" + path
		if got := rules.Ignores(path, true); fold && got != rules.Ignores(Fold(path), true) {
			t.Error("the path's case matters")
		}
		if !rules.With("", "*").Ignores(path, false) || rules.With("", "!*").Ignores(path, true) {
			t.Error("the last rule does not decide")
		}
		var literal []byte
		for _, c := range []byte(path) {
			literal = append(literal, '\\', c)
		}
		if !Compile(string(literal), false).Match(path) {
			t.Error("the path does not match itself")
		}
	})
}
