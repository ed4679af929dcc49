package cli

import (
	"path/filepath"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
)

func TestPackagesAreMeantFromWhereTheyWereTyped(t *testing.T) {
	module := t.TempDir()
	testkit.Write(t, module, "go.mod", "")
	got := fromModule(filepath.Join(module, "a", "b"), []string{"./...", ".", "../c", "example.com/m/d"})
	if got != "./a/b/...,./a/b,./a/c,example.com/m/d" {
		t.Errorf("got %q", got)
	}
}

func TestAGateNamesCountsAsGoTestPrintsThem(t *testing.T) {
	for gate, want := range map[string]string{
		"allocs/op": "all:allocations", "default, B/op": "default,all:bytes", "Encode/a:b:B/op": "Encode/a:b:bytes",
		"Encode : Allocs/op": "Encode :allocations", "Encode:bytes": "Encode:bytes", "misses/op": "misses/op", "": "",
	} {
		if got := withCountNames(gate); got != want {
			t.Errorf("%q gives %q, want %q", gate, got, want)
		}
	}
}
