package configfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnEntryIsFoundOnTheLineWhereItBegins(t *testing.T) {
	const text = "# depths = [1]\nsizes = [\n  100,\n]\nnote = \"\"\"\ndepths = [2]\n\"\"\"\n\ndepths = [\n  3,\n]\n[tree]\ndepths = 4"
	for _, end := range []string{"\n", "\r\n"} {
		path := filepath.Join(t.TempDir(), "bench.toml")
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "\n", end)), 0o644); err != nil {
			t.Fatal(err)
		}
		f, err := Open(path)
		if err != nil {
			t.Fatal(err)
		}
		for key, want := range map[string]int{"sizes": 2, "note": 5, "depths": 9, "tree": 12} {
			if line := f.root.entries[key].line(); line != want {
				t.Errorf("%s is on line %d, want %d", key, line, want)
			}
		}
	}
}
