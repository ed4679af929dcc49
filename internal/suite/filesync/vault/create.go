package vault

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// marker is the file that says that a vault is ours, and names its profile.
const marker = ".argonbench-vault"

// Create makes dir a new vault. It clears dir first, as Clear does.
func Create(ctx context.Context, dir string, p Profile, force bool) error {
	if err := Clear(dir, p, force); err != nil {
		return err
	}
	return p.After(0).Write(ctx, dir)
}

// Clear makes dir an empty vault of ours, and leaves its dot entries, such as
// .obsidian. Without force, it takes only a folder that CheckClearable accepts.
func Clear(dir string, p Profile, force bool) error {
	if !force {
		if err := CheckClearable(dir); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	names, err := visible(dir)
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, marker), []byte(p.Name+"\n"), 0o644)
}

// CheckClearable returns nil if dir is new, is empty, or is a vault of ours
// that nobody has added a file to. The marker alone proves too little: it
// outlives "rm -r *", and sync tools copy it into other vaults.
func CheckClearable(dir string) error {
	names, err := visible(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || len(names) == 0 {
		return err
	}
	if p, unmarked := ProfileOf(dir); unmarked == nil {
		if names, err = p.strangers(dir); err != nil || len(names) == 0 {
			return err
		}
	}
	return fmt.Errorf("%s holds files that argonbench did not make, such as %q: move them away, choose another folder, or pass -force to delete them", dir, names[0])
}

// strangers lists the files in dir that the profile has at no point of the routine.
func (p Profile) strangers(dir string) ([]string, error) {
	found, err := list(dir)
	for n := range CaseCount + 1 {
		ours := p.After(n).Files
		maps.DeleteFunc(found, func(name string, kind fs.FileMode) bool {
			_, known := ours[name]
			return known || kind.IsDir()
		})
	}
	return slices.Sorted(maps.Keys(found)), err
}

// ProfileOf returns the profile of a vault that Create made.
func ProfileOf(dir string) (Profile, error) {
	if _, err := os.Stat(dir); err != nil {
		return Profile{}, err
	}
	name, err := os.ReadFile(filepath.Join(dir, marker))
	if errors.Is(err, fs.ErrNotExist) {
		return Profile{}, fmt.Errorf("argonbench did not make %s, so its profile is unknown: for a replica, pass -profile", dir)
	}
	if err != nil {
		return Profile{}, err
	}
	return ProfileNamed(string(name))
}

func visible(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if !hidden(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

func hidden(name string) bool { return strings.HasPrefix(name, ".") }

// Write writes the tree's folders and files below dir, which must exist.
func (t Tree) Write(ctx context.Context, dir string) error {
	for _, folder := range slices.Sorted(maps.Keys(t.Folders)) {
		if err := os.Mkdir(filepath.Join(dir, folder), 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return inParallel(ctx, t.largestFirst(), func(name string, b *buffers) error {
		out, err := os.Create(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		reserve(out, t.Files[name].Size())
		// The wrappers hide ReadFrom and WriteTo, which would copy through small buffers of their own.
		_, err = io.CopyBuffer(struct{ io.Writer }{out}, struct{ io.Reader }{t.Files[name].Open()}, b.want[:])
		return cmp.Or(err, out.Close())
	})
}
