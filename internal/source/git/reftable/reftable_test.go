package reftable

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Git 2.56 wrote the tables in testdata, with 256-byte blocks, and listed their
// refs in refs.txt. The newer table deletes one of the older one's tags.
func TestReadAgreesWithGit(t *testing.T) {
	listing, err := os.ReadFile("testdata/refs.txt")
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		want[name] = value
	}
	if got, err := Read("testdata"); err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v (%v), want %v", got, err, want)
	}
}

func TestDamagedTablesCauseNoPanic(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.ref")
	table, err := os.ReadFile(names[0])
	if err != nil {
		t.Fatal(err)
	}
	for i := range table {
		if readTable(table[:i], map[string]string{}) == nil {
			t.Errorf("a table cut to %d bytes was accepted", i)
		}
		flipped := slices.Clone(table)
		flipped[i] ^= 0xff
		_ = readTable(flipped, map[string]string{}) // blocks have no checksum, so this may pass
	}
}

// A table is read or refused, and the names in it cannot grow out of proportion.
func FuzzReadTable(f *testing.F) {
	names, _ := filepath.Glob("testdata/*.ref")
	for _, name := range names {
		table, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(table)
	}
	f.Fuzz(func(t *testing.T, table []byte) {
		refs := map[string]string{}
		if readTable(table, refs) != nil {
			return
		}
		for name, value := range refs {
			if len(name) > len(table) || len(value) != 2*hashSize && !strings.HasPrefix(value, "ref: ") {
				t.Errorf("got %q = %q", name, value)
			}
		}
	})
}
