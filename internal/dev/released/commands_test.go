package released_test

import (
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/cli"
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/stats/paired"
)

func argonbench(t *testing.T, argv ...string) (code int, output string) {
	t.Helper()
	var out strings.Builder
	return cli.Run(t.Context(), argv, nil, &out, &out), out.String()
}

// Each line of commands.txt has a command with every flag that it had. -help ends it once they are parsed.
func TestEveryCommandTakesItsFlags(t *testing.T) {
	for line := range strings.Lines(testkit.Read(t, "testdata", "commands.txt")) {
		if code, output := argonbench(t, append(strings.Fields(line), "-help")...); code != 0 || !strings.HasPrefix(output, "Usage: ") {
			t.Errorf("%sends with %d: %s", line, code, output)
		}
	}
	if code, _ := argonbench(t, "smoke", "-never-there=1", "-help"); code == 0 {
		t.Error("-help hides an unknown flag, so this test shows nothing")
	}
}

// The codes of a signal, 130 and 143, take a process, and are tested end to end.
func TestExitCodes(t *testing.T) {
	for want, argv := range [][]string{
		0: {"verify", testkit.Format1(t, "sync")},
		1: {"verify", t.TempDir()},
		2: {"smoke", "-sizes=0"},
	} {
		if code, output := argonbench(t, argv...); code != want {
			t.Errorf("%v ends with %d, not %d: %s", argv, code, want, output)
		}
	}
	for verdict, want := range map[paired.Verdict]int{paired.Passed: 0, paired.Regressed: 3, paired.Inconclusive: 4, paired.NoVerdict: 4} {
		if code := verdict.ExitCode(); code != want {
			t.Errorf("%s ends with %d, not %d", verdict, code, want)
		}
	}
}
