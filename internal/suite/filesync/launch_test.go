package filesync

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyItsOwnerCanReadACopyOfAVault(t *testing.T) {
	modes := filepath.Join(t.TempDir(), "modes")
	t.Setenv("MODES", modes)
	lister := mirror("mirror", `ls -ld . .. >> "$MODES"`)
	lister.PassEnv = []string{"MODES"}
	run, s := seededAs(t, Kind, small(lister), nil, "")
	seed, err := os.Stat(run.Work("seed"))
	must(t, err)
	_, err = cellsOf(s)[0].Measure(t.Context())
	must(t, err)
	listed, err := os.ReadFile(modes)
	must(t, err)
	if seed.Mode().Perm() != private || strings.Count(string(listed), "drwx------") != 2*stepCount {
		t.Errorf("the seed is %s, and each sync saw:\n%s", seed.Mode(), listed)
	}
}
