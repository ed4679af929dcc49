package testkit

import (
	"flag"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// Golden demands that a text is that of a file in the package's testdata.
// With -update, it writes the file.
func Golden(t *testing.T, name, text string) {
	t.Helper()
	if *update {
		Write(t, "testdata", name, text)
	}
	got, want := strings.Split(text+"\n(the end)", "\n"), strings.Split(Read(t, "testdata", name)+"\n(the end)", "\n")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Errorf("testdata/%s:%d differs; if that is meant, run this test with -update\n got: %.300s\nwant: %.300s",
				name, i+1, got[i], want[i])
			return
		}
	}
}
