package frozen_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/source/frozen"
)

// freeze commits the files, adds the untracked ones, and freezes from dir.
func freeze(t *testing.T, dir string, committed map[string]string, untracked ...string) *frozen.Tree {
	t.Helper()
	root := t.TempDir()
	for name, content := range committed {
		testkit.Write(t, root, name, content)
	}
	testkit.Commit(t, root, "first")
	for _, name := range untracked {
		testkit.Write(t, root, name, "")
	}
	from := frozen.Checkout{Path: filepath.Join(root, dir)}
	tree, err := frozen.Engine(t.Context(), from, archive.Store{}, filepath.Join(t.TempDir(), "run"))
	testkit.Must(t, err)
	return tree
}

func TestEarlierResultsAreNotSource(t *testing.T) {
	tree := freeze(t, "", map[string]string{"go.mod": "module m"},
		"results/run/provenance.json", "results/run/sources/a.tar.zst",
		"results/releases/history.json", "results/releases/report.html", "results/mine/notes.txt")
	if got := tree.Engine.DirtyReasons; !slices.Equal(got, []string{"results/mine/notes.txt: untracked"}) {
		t.Errorf("got %q", got)
	}
}

func TestTheModuleIsFoundAsGoFindsIt(t *testing.T) {
	files := map[string]string{"go.work": "use ./a", "a/go.mod": "module a", "a/cmd/main.go": "package main"}
	for gowork, want := range map[string]string{"": "go.work", "off": ""} {
		t.Setenv("GOWORK", gowork)
		tree := freeze(t, "a/cmd", files)
		testkit.Must(t, tree.FindModule())
		if tree.Engine.ModuleDir != "a" || tree.Engine.Workspace != want {
			t.Errorf("GOWORK=%s: got %q in %q", gowork, tree.Engine.ModuleDir, tree.Engine.Workspace)
		}
	}
}

func TestDifferencesNameEachFile(t *testing.T) {
	before := []archive.File{{Path: "gone"}, {Path: "kept"}, {Path: "other", SHA256: "1"}}
	after := []archive.File{{Path: "kept"}, {Path: "new"}, {Path: "other", SHA256: "2"}}
	want := []string{"gone is missing", "new is added", "other is changed"}
	if got := frozen.Differences(before, after); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
