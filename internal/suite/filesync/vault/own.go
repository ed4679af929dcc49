package vault

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

const (
	// OwnName is the name of the profile that a user's own vault gives.
	OwnName = "own"

	// leastOwnFiles are as many as the daily cases work on.
	leastOwnFiles = 12
	mostOwnFiles  = 200_000
)

// An ownVault is a folder of a user's, with the daily cases chosen from its files.
type ownVault struct {
	tree    Tree
	cases   []Case
	aliases map[string]string // for each name that the vault has at any point
}

// Own returns the profile of the vault in dir, and how many links and special
// files it leaves out. Dot entries are left out too. Nothing in dir is ever
// written, but its files are read whenever the profile's are.
func Own(dir string) (_ Profile, leftOut int, err error) {
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return Profile{}, 0, err
	}
	tree := NewTree()
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(dir, path) // path is below dir
		switch {
		case name != "." && hidden(entry.Name()):
			return skip(entry)
		case err != nil || name == ".":
			return err
		case len(tree.Files)+len(tree.Folders) >= mostOwnFiles:
			return fmt.Errorf("%s holds over %d files and folders, which is more than a run takes", dir, mostOwnFiles)
		case entry.IsDir():
			tree.addFolder(name)
		case entry.Type().IsRegular():
			info, err := entry.Info()
			if err != nil {
				return err
			}
			tree.Files[name] = File{stored: path, bodySize: info.Size()}
		default:
			leftOut++
		}
		return nil
	})
	if err == nil && len(tree.Files) < leastOwnFiles {
		err = fmt.Errorf("the daily cases need a folder of at least %d files, and %s has %d", leastOwnFiles, dir, len(tree.Files))
	}
	if err != nil {
		return Profile{}, 0, err
	}
	own := &ownVault{tree: tree, cases: chooseCases(tree), aliases: map[string]string{}}
	for n := range CaseCount + 1 {
		after := own.after(n)
		own.alias("file", slices.Sorted(maps.Keys(after.Files)))
		own.alias("folder", slices.Sorted(maps.Keys(after.Folders)))
	}
	return Profile{Name: OwnName, own: own}, leftOut, nil
}

func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

func (o *ownVault) after(n int) Tree {
	tree := Tree{maps.Clone(o.tree.Files), maps.Clone(o.tree.Folders)}
	tree.applyCases(o.cases[:n])
	return tree
}

func (o *ownVault) alias(kind string, names []string) {
	for _, name := range names {
		if o.aliases[name] == "" {
			o.aliases[name] = fmt.Sprint(kind, " ", len(o.aliases)+1)
		}
	}
}

// Alias returns what a bundle may call a path. Those of a user's own vault get a
// number, which is the same in every round.
func (p Profile) Alias(path string) string {
	switch {
	case p.own == nil:
		return path
	case p.own.aliases[path] == "":
		return "an unexpected name"
	}
	return p.own.aliases[path]
}

// A Summary is all that a report says of a vault. It holds none of its names.
type Summary struct {
	Files   int               `json:"files"`
	Folders int               `json:"folders"`
	Bytes   int64             `json:"bytes"`
	Cases   [CaseCount]string `json:"cases"`
}

// Summary describes the new vault, and its daily cases.
func (p Profile) Summary() Summary {
	tree := p.After(0)
	s := Summary{Files: len(tree.Files), Folders: len(tree.Folders), Bytes: tree.Bytes()}
	for i, c := range p.Cases() {
		s.Cases[i] = c.Name
	}
	return s
}

// A storedFile reads a file on disk, and holds it open only during a call.
type storedFile string

func (name storedFile) ReadAt(p []byte, offset int64) (int, error) {
	f, err := os.Open(string(name))
	if err != nil {
		return 0, err
	}
	defer f.Close()
	n, err := f.ReadAt(p, offset)
	if errors.Is(err, io.EOF) {
		err = fmt.Errorf("%s has shrunk since it was listed", name)
	}
	return n, err
}
