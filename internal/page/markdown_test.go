package page

import (
	"strings"
	"testing"
)

func TestMentionsReferencesAndAddressesStayText(t *testing.T) {
	for text, want := range map[string]string{
		"thanks @octocat and @a/team": "thanks @·octocat and @·a/team",
		"fixes #1, a/b#22 and gh-3":   "fixes #·1, a/b#·22 and gh-·3",
		"https://a.test www.a.test":   `https\://a.test www\.a.test`,
		"C# @ 2.00GHz":                "C# @ 2.00GHz",
		"a\u202eb \x1b]0;t\a":         `a\\u202eb \\u001b\]0;t\\u0007`,
		"@\x1b[mname":                 "@·name",
	} {
		if got := strings.ReplaceAll(Escape(text), noWidth, "·"); got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestACheckedTableIsReadBackWhateverItsCellsHold(t *testing.T) {
	table := Table{Figures: true, Header: []string{"Name", "ms"}}
	for _, name := range []string{"@name #1", "[a](b)", "a\x1b[2J\u202e", noWidth, "http://a.test"} {
		table.Rows = append(table.Rows, []string{name, "1"}, []string{name, "2"})
		table.SetLink(len(table.Rows)-1, 0, Link{Path: "steps/(a)/report.md"})
	}
	text := Markdown([]Block{table})
	if problems, lacking := CompareShown(MarkdownTables([]byte(text)), nil, []Table{table}); problems != nil || lacking != nil || !strings.Contains(text, "](steps/%28a%29/") {
		t.Errorf("%q in:\n%s", problems, text)
	}
	// An earlier release wrote such characters as they were.
	old := Table{Header: table.Header, Rows: [][]string{{"a\a@b", "1"}}}
	shown := MarkdownTables([]byte("| Name | ms |\n|---|---|\n| a\a@b | 1 |\n"))
	if problems, lacking := CompareShown(shown, nil, []Table{old}); problems != nil || lacking != nil {
		t.Error(problems, lacking)
	}
}
