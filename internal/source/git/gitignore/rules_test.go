package gitignore

import (
	"strings"
	"testing"
)

// Package checkout compares random rules with Git. These cases show the syntax.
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
