package git

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

const maxReasons = 10

// A change is a path whose frozen or staged version is not the committed one.
type change struct {
	path              string
	committed, frozen version
	staged            staged
	lineEndsOnly      bool
}

// compare records in snapshot how the frozen files and the index differ from the
// commit. It goes by content alone, never by sizes or times.
func (s *survey) compare(ctx context.Context, snapshot *Snapshot, commit *committed, frozen tree) error {
	changes := findChanges(commit.files, frozen, s.index)
	var p patch
	for i, c := range changes {
		// The patch is of tracked files. A submodule is there as the files below it.
		var old, updated side
		if !c.committed.isSubmodule() {
			old.version = c.committed
		}
		if c.staged.mode != 0 && !c.frozen.isSubmodule() {
			updated.version = c.frozen
		}
		switch err := s.load(ctx, commit, c.path, &old, &updated, p.room()); {
		case errors.Is(err, errTooLarge):
			p.omit("Large", c.path)
		case err != nil:
			return fmt.Errorf("%s: %w", c.path, err)
		default:
			p.add(c.path, old, updated)
			c.lineEndsOnly = old.text != updated.text && withLF(old.text) == withLF(updated.text)
		}
		if i < maxReasons {
			reason := fmt.Sprintf("%.200s: %s", c.path, c.reason(s.files[c.path].stamp))
			snapshot.DirtyReasons = append(snapshot.DirtyReasons, reason)
		}
	}
	if len(changes) > maxReasons {
		snapshot.DirtyReasons = append(snapshot.DirtyReasons, fmt.Sprintf("and %d more", len(changes)-maxReasons))
	}
	if len(changes) > 0 {
		snapshot.Dirty, snapshot.ReleaseTag, snapshot.Patch = true, "", p.bytes()
	}
	return nil
}

func findChanges(committed, frozen tree, index map[string]staged) []change {
	changed := map[string]change{}
	for _, paths := range []iter.Seq[string]{maps.Keys(committed), maps.Keys(frozen), maps.Keys(index)} {
		for path := range paths {
			c := change{path: path, committed: committed[path], frozen: frozen[path], staged: index[path]}
			if c.frozen != c.committed || c.staged.version != c.committed || c.staged.unmerged || c.staged.promised {
				changed[path] = c
			}
		}
	}
	return slices.SortedFunc(maps.Values(changed), func(a, b change) int { return strings.Compare(a.path, b.path) })
}

// load reads the text of both sides of a change, if that differs.
func (s *survey) load(ctx context.Context, commit *committed, path string, old, updated *side, limit int64) (err error) {
	if old.id == updated.id && old.sameKind(*updated) {
		return nil
	}
	if updated.exists() && s.files[path].size > limit {
		return errTooLarge
	}
	if old.exists() {
		if old.text, err = commit.text(path, limit); err != nil {
			return err
		}
	}
	if updated.exists() {
		var text strings.Builder
		err = s.copyFile(ctx, path, &text)
		updated.text = text.String()
	}
	return err
}

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func (c change) reason(onDisk stamp) string {
	switch {
	case c.staged.unmerged:
		return "unmerged"
	case c.staged.mode == 0 && c.committed.mode == 0:
		return "untracked"
	case c.frozen == c.committed:
		return "changed in the index only"
	case c.staged.hiddenBy != "" && c.frozen != c.staged.version:
		return "differs from the commit, which " + c.staged.hiddenBy + " hides from Git"
	case c.frozen.mode == 0:
		return "deleted"
	case c.committed.mode == 0:
		return "added"
	case c.frozen.isSubmodule():
		return "the submodule is at another commit"
	case c.frozen.id == c.committed.id:
		return "mode changed"
	case c.lineEndsOnly:
		return "line ends differ from the commit's"
	case c.staged.version == c.committed && c.staged.seen == onDisk:
		return "differs from the commit, as after one of Git's filters"
	}
	return "modified"
}
