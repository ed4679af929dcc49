package git

import (
	"context"
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/argonbench/argonbench/archive"
)

// These are past what an archive holds. They stop a walk that would otherwise
// fill the memory before the archive could refuse it.
const (
	maxEntries = 1_000_000
	maxPath    = 8192
)

var errTooMany = fmt.Errorf("more than the limit of %d files and directories: leave some out", maxEntries)

// A version is what Git records of a file. The zero version is no file.
type version struct {
	id   plumbing.Hash
	mode filemode.FileMode
}

// A tree is a flat set of files, by path.
type tree map[string]version

func (r *Repo) readTree(ctx context.Context, root plumbing.Hash) (tree, error) {
	type directory struct {
		id     plumbing.Hash
		prefix string
	}
	files, entries := tree{}, 0
	for pending := []directory{{id: root}}; len(pending) > 0 && ctx.Err() == nil; pending = pending[1:] {
		dir := pending[0]
		var listing object.Tree
		if err := r.objects.decode(dir.id, &listing); err != nil {
			return nil, err
		}
		if entries += len(listing.Entries); entries > maxEntries {
			return nil, errTooMany
		}
		if len(dir.prefix) > maxPath {
			return nil, fmt.Errorf("the path %.60q... is too long: rename it", dir.prefix)
		}
		for _, entry := range listing.Entries {
			if entry.Mode == filemode.Dir {
				pending = append(pending, directory{entry.Hash, dir.prefix + entry.Name + "/"})
			} else {
				files[dir.prefix+entry.Name] = version{entry.Hash, entry.Mode}
			}
		}
	}
	return files, context.Cause(ctx)
}

func (v version) isSubmodule() bool { return v.mode == filemode.Submodule }

func (v version) isRegular() bool { return v.mode.IsFile() && v.mode != filemode.Symlink }

func entryFor(path string, mode filemode.FileMode, size int64) archive.Entry {
	return archive.Entry{Path: path, Size: size, Executable: mode == filemode.Executable, Symlink: mode == filemode.Symlink}
}
