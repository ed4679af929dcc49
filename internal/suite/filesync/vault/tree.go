package vault

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// A Tree is what a vault should hold. Paths are relative, with slashes.
type Tree struct {
	Files   map[string]File
	Folders map[string]bool
}

// NewTree returns the tree of an empty vault.
func NewTree() Tree { return Tree{map[string]File{}, map[string]bool{}} }

// Put adds or replaces a file, and adds the folders above it.
func (t Tree) Put(name string, f File) {
	t.Files[name] = f
	t.addFolder(path.Dir(name))
}

// Bytes returns the size of all the files together.
func (t Tree) Bytes() (total int64) {
	for _, f := range t.Files {
		total += f.Size()
	}
	return total
}

func (t Tree) addFolder(name string) {
	for ; name != "."; name = path.Dir(name) {
		t.Folders[name] = true
	}
}

func (t Tree) applyCases(cases []Case) {
	for _, c := range cases {
		for _, op := range c.Ops() {
			t.Apply(op)
		}
	}
}

// Apply changes the tree as op changes a vault.
func (t Tree) Apply(op Op) {
	switch op.Kind {
	case CreateNote, Append:
		f := t.Files[op.Path]
		f.text += op.Text
		f.edited = true
		t.Put(op.Path, f)
	case MakeFolder:
		t.addFolder(op.Path)
	case DeleteFile, DeleteFolder:
		take(t.Files, op.Path)
		take(t.Folders, op.Path)
	case MoveFile, MoveFolder:
		for rest, f := range take(t.Files, op.Path) {
			t.Put(op.To+rest, f)
		}
		for rest := range take(t.Folders, op.Path) {
			t.addFolder(op.To + rest)
		}
	}
}

// take removes the entries at and below root, and returns them by what
// follows root in their paths.
func take[V any](entries map[string]V, root string) map[string]V {
	taken := map[string]V{}
	for name, value := range entries {
		if within(name, root) {
			taken[name[len(root):]] = value
			delete(entries, name)
		}
	}
	return taken
}

// within reports whether name is root, or lies below it.
func within(name, root string) bool {
	rest, ok := strings.CutPrefix(name, root)
	return ok && (rest == "" || rest[0] == '/')
}

// largestFirst orders the files so that parallel workers finish together.
func (t Tree) largestFirst() []string {
	return slices.SortedFunc(maps.Keys(t.Files), func(a, b string) int {
		return cmp.Compare(t.Files[b].Size(), t.Files[a].Size())
	})
}
