package git

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	ignoreNames  = []string{"a", "b", "ab", "C", "a.o", "b ", "]", "-", "!a", "#a", "*", "é", `\`}
	ignorePieces = []string{
		"a", "b", "c", "C", ".o", "*", "*", "?", "??", "é", " ", `\ `, `\*`, `\!`, `\#`, `\\`, `\C`, "#", "!", "-", "]", "[",
		"[ab]", "[!a]", "[^b]", "[a-c]", "[A-C]", "[C]", "[c-a]", "[]]", "[!]]", "[a-]", "[--a]", `[\]]`, "[a/b]", "[a-b-c]",
		"[[:alpha:]]", "[[:upper:]]", "[![:punct:]]", "[[:space:]-a]", "[[:bad:]]", "[[:a]",
	}
)

type dice struct{ *rand.Rand }

func (d dice) pick(from ...string) string { return from[d.IntN(len(from))] }

func (d dice) join(most int, separator string, next func() string) string {
	parts := make([]string, 1+d.IntN(most))
	for i := range parts {
		parts[i] = next()
	}
	return strings.Join(parts, separator)
}

func (d dice) rule() string {
	name := func() string {
		pieces := d.join(2, "", func() string { return d.pick(ignorePieces...) })
		// Git's releases disagree on "**" that follows other text.
		return d.pick(strings.ReplaceAll(pieces, "**", "*"), d.pick(ignorePieces...), d.pick("*", "**", "**", "a", "b"))
	}
	return d.pick("", "", "!") + d.pick("", "", "/") + d.join(1+d.IntN(3), d.pick("/", "/", "/", `\/`), name) +
		d.pick("", "", "/") + d.pick("\n", "\n", "\r\n", "  \n")
}

// One tree of files is kept, and its ignore files are rewritten for each round.
func TestRandomIgnoreRulesAgreeWithGit(t *testing.T) {
	d, dir := dice{rand.New(rand.NewPCG(3, 4))}, prepare(t, "")
	ruleFiles := []string{".git/info/exclude"}
	for i := range 400 {
		path := filepath.Join(dir, fmt.Sprint(i%8), d.join(4, "/", func() string { return d.pick(ignoreNames...) }))
		_ = os.MkdirAll(filepath.Dir(path), 0o755) // some names are taken
		_ = os.WriteFile(path, nil, 0o644)
	}
	for i := range 8 {
		ruleFiles = append(ruleFiles, fmt.Sprint(i, "/.gitignore"), fmt.Sprint(i, "/a/.gitignore"))
	}
	for round := range 60 {
		rules := map[string]string{}
		for _, name := range ruleFiles {
			rules[name] = d.join(5, "", d.rule)
			_ = os.WriteFile(filepath.Join(dir, name), []byte(rules[name]), 0o644) // "a" may be a file
		}
		want := splitNames(must(shell(dir, `git config core.ignoreCase $1; git ls-files -zco --exclude-standard`, fmt.Sprint(round%2))))
		if got := paths(must(freeze(t.Context(), dir, ""))); !slices.Equal(got, want) {
			t.Fatalf("round %d: Git and Freeze disagree on %q under %q", round, differing(setOf(got), setOf(want)), rules)
		}
	}
}

func setOf(names []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[name] = true
	}
	return set
}
