package gitconfig

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/sys/proc"
)

// Git is the judge of each text, the fuzzer's too.
func FuzzParseAgreesWithGit(f *testing.F) {
	for _, text := range []string{
		"\ufeff[Core]\r\n\tFileMode = false\r\n\r\n",
		"[a] b = c # comment\n; comment\n[a.B]d=e;f",
		`[a "B \" \\ \c.d"] e = " f # g "h  i `,
		"[a \"\"]\nb =\nc = d\\\n  e\\n\\t\\b\\\"\nf = g\\",
		"[a]\nb = caf\xe9 # \xff\n[c \"\xe9\"]\nd=\"\" e",
		"[a]\nb = \"open\n", "[a]\nb = \\q\n", "[a\n", "[a]\n1b = c\n", "[a]\nb c\n", "[a b]\n",
		"A", "[]", "[ \"a\"]b", "[a\n\"b\"]", "\f",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		settings, err := parse(text)
		if strings.Contains(text, "\x00") {
			return // Git's strings end there
		}
		var want, got strings.Builder
		git := exec.Command("git", "config", "--file", "-", "--no-includes", "--list", "-z")
		git.Stdin, git.Stdout = strings.NewReader(text), &want
		_, gitErr := proc.Run(t.Context(), git)
		for _, s := range settings {
			got.WriteString(s.key + "\n" + s.value + "\x00")
		}
		if (err == nil) != (gitErr == nil) || err == nil && plain(got.String()) != plain(want.String()) {
			t.Errorf("%q: got %q (%v), Git has %q (%v)", text, &got, err, &want, gitErr)
		}
	})
}

// plain hides two differences of form: Git lists a bare key without its
// "true", and before 2.45 it turned each blank inside a value into a space.
var plain = strings.NewReplacer("\ntrue\x00", "\x00", "\t", " ", "\r", " ").Replace

func TestBool(t *testing.T) {
	for assignment, want := range map[string]bool{"b": true, "b = Yes": true, "b = 2": true, "b =": false, "b = OFF": false, "b = 0": false} {
		settings, err := parse("[a]\n" + assignment)
		if err != nil || (Config{"a.b": settings[0].value}).Bool("a.b", !want) != want {
			t.Errorf("%s: got %v (%v), want %t", assignment, settings, err, want)
		}
	}
}
