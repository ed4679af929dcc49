package git

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

const (
	objectCacheSize = 16 * cache.MiByte
	streamedSize    = 1 << 20 // larger objects are not held in memory
	maxRescans      = 5
)

var errMissing = errors.New("is missing, as in a partial or shallow clone: use a full clone")

// objects is a repository's object database. Unlike go-git's, it sees packs of
// any name, and alternates that are relative or have alternates of their own.
type objects struct {
	dir      string
	dirs     []string // dir and its alternates
	packs    map[string]*packfile.Packfile
	cache    cache.Object
	replaced map[plumbing.Hash]plumbing.Hash // by `git replace`
}

// scan finds the directories and packs that there are now.
func (o *objects) scan() error {
	if o.packs == nil {
		o.packs, o.cache = map[string]*packfile.Packfile{}, cache.NewObjectLRU(objectCacheSize)
	}
	for name, pack := range o.packs {
		if _, err := os.Stat(name + ".pack"); err != nil {
			_ = pack.Close() // `git gc` has replaced it
			delete(o.packs, name)
			o.cache.Clear() // it may hold objects that read from that pack
		}
	}
	o.dirs = nil
	return o.addDir(pathFrom("", o.dir))
}

func (o *objects) addDir(dir string) error {
	if slices.Contains(o.dirs, dir) {
		return nil
	}
	o.dirs = append(o.dirs, dir)
	alternates, err := readText(dir + "/info/alternates")
	for line := range strings.Lines(alternates) {
		if line[0] != '#' {
			err = errors.Join(err, o.addDir(pathFrom(dir, line)))
		}
	}
	return errors.Join(err, o.addPacks(dir+"/pack/"))
}

func (o *objects) addPacks(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !isAbsent(err) {
		return err
	}
	for _, entry := range entries {
		name, ok := strings.CutSuffix(entry.Name(), ".idx")
		if !ok || o.packs[dir+name] != nil {
			continue
		}
		if pack, err := openPack(dir, name, o.cache); err == nil {
			o.packs[dir+name] = pack
		} else if !isAbsent(err) {
			return fmt.Errorf("the pack %s is damaged (%w): run `git fsck`, or clone again", name, err)
		}
	}
	return nil
}

func (o *objects) close() {
	for _, pack := range o.packs {
		_ = pack.Close() // it was only read
	}
	o.packs = nil
}

// get returns an object, or the one that replaces it.
func (o *objects) get(id plumbing.Hash) (plumbing.EncodedObject, error) {
	const maxReplacements = 5 // Git's own
	for range maxReplacements {
		if replacement, ok := o.replaced[id]; ok {
			id = replacement
		}
	}
	found, err := o.find(id)
	// `git gc` may just have moved it, and may move it again while the packs are listed.
	for try := 0; try < maxRescans && errors.Is(err, errMissing) && o.scan() == nil; try++ {
		found, err = o.find(id)
	}
	if err != nil {
		return nil, fmt.Errorf("object %s %w", id, err)
	}
	return checkedObject{found, id, o}, nil
}

func (o *objects) has(id plumbing.Hash) bool {
	_, err := o.get(id)
	return err == nil
}

func (o *objects) find(id plumbing.Hash) (plumbing.EncodedObject, error) {
	for _, pack := range o.packs {
		if offset, err := pack.FindOffset(id); err == nil {
			found, err := pack.GetByOffset(offset)
			return found, damaged(err)
		}
	}
	name := id.String()
	for _, dir := range o.dirs {
		if found, err := readLoose(dir + "/" + name[:2] + "/" + name[2:]); !isAbsent(err) {
			return found, damaged(err)
		}
	}
	return nil, errMissing
}

// withPrefix returns the objects whose names start with 4 or more hex digits.
func (o *objects) withPrefix(prefix string) (map[plumbing.Hash]bool, error) {
	found := map[plumbing.Hash]bool{}
	add := func(name string) {
		if plumbing.IsHash(name) && strings.HasPrefix(name, prefix) {
			found[plumbing.NewHash(name)] = true
		}
	}
	for _, dir := range o.dirs {
		entries, err := os.ReadDir(dir + "/" + prefix[:2])
		if err != nil && !isAbsent(err) {
			return nil, err
		}
		for _, entry := range entries {
			add(prefix[:2] + entry.Name())
		}
	}
	for _, pack := range o.packs {
		entries, err := pack.Entries()
		if err != nil {
			return nil, err
		}
		for entry, err := entries.Next(); err == nil; entry, err = entries.Next() {
			add(entry.Hash.String())
		}
	}
	return found, nil
}

func damaged(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("is damaged (%w): run `git fsck`, or clone again", err)
}
