package tool

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestWhatDoesTheWorkIsHashed(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		t.Helper()
		_ = os.Mkdir(filepath.Dir(filepath.Join(dir, name)), 0o755)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	describe := func() []File {
		t.Helper()
		d, err := Load(filepath.Join(dir, "tool.toml"))
		if err != nil {
			t.Fatal(err)
		}
		tool, err := Find(t.Context(), d, t.Logf)
		if err != nil {
			t.Fatal(err)
		}
		found, err := tool.Describe(t.Context(), t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		return found.Files
	}
	write("tool.toml", "version = ['echo']\nsync = ['sh', './script', '--password-file', './private']\n"+
		"first_sync = ['env', 'cp', './first.js']\nalso_hash = ['./lib']")
	for _, name := range []string{"script", "private", "first.js", "lib/a"} {
		write(name, "one")
	}
	before := describe()
	write("script", "two")
	write("lib/a", "two")
	var names, changed []string
	for _, f := range describe() {
		if names = append(names, f.Name); !slices.Contains(before, f) {
			changed = append(changed, f.Name)
		}
	}
	slices.Sort(names)
	if !slices.Equal(names, []string{"cp", "env", "first.js", "lib", "script"}) || !slices.Equal(changed, []string{"lib", "script"}) {
		t.Errorf("hashed %q, of which %q changed", names, changed)
	}
}
