package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/sys/ctxio"
)

// A Snapshot says exactly what source was frozen.
type Snapshot struct {
	Commit     string
	Branch     string // empty if no branch was named or checked out
	ReleaseTag string // empty when dirty

	// Dirty says that the frozen files or the index differ from the commit.
	Dirty        bool
	DirtyReasons []string // the first few differences
	Patch        []byte   // from the commit to the frozen tracked files

	archive.Contents
}

// Freeze archives the commit that ref names, or the working tree if ref is "".
// Untracked files in the store and in skipDirs are left out.
func (r *Repo) Freeze(ctx context.Context, ref string, store archive.Store, skipDirs ...string) (Snapshot, error) {
	if ref != "" {
		return r.freezeCommit(ctx, ref, store, func(string) bool { return true })
	}
	return r.freezeWorktree(ctx, store, append([]string{store.Dir}, skipDirs...))
}

// Describe returns HEAD's snapshot as if it had only the files that keep
// accepts. It stores nothing.
func (r *Repo) Describe(ctx context.Context, keep func(path string) bool) (Snapshot, error) {
	return r.freezeCommit(ctx, "HEAD", archive.Store{}, keep)
}

// identify returns a snapshot of a revision that has no contents yet, and the
// revision's files.
func (r *Repo) identify(ctx context.Context, rev string) (Snapshot, tree, error) {
	if err := r.refresh(); err != nil {
		return Snapshot{}, nil, err
	}
	commit, branch, err := r.resolve(rev)
	if err != nil {
		return Snapshot{}, nil, err
	}
	files, err := r.readTree(ctx, commit.TreeHash)
	if err != nil {
		return Snapshot{}, nil, err
	}
	tag, err := r.releaseTag(commit.Hash, files)
	return Snapshot{Commit: commit.Hash.String(), Branch: branch, ReleaseTag: tag}, files, err
}

func (r *Repo) freezeCommit(ctx context.Context, rev string, store archive.Store, keep func(string) bool) (Snapshot, error) {
	snapshot, files, err := r.identify(ctx, rev)
	if err != nil {
		return Snapshot{}, err
	}
	w, err := store.Create()
	if err != nil {
		return Snapshot{}, err
	}
	defer w.Discard()
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if !keep(path) {
			continue
		}
		if err := r.addBlob(ctx, w, path, files[path]); err != nil {
			return Snapshot{}, err
		}
	}
	snapshot.Contents, err = w.Commit()
	return snapshot, err
}

func (r *Repo) addBlob(ctx context.Context, w *archive.Writer, path string, file version) error {
	if err := file.refuseSubmodule(path); err != nil {
		return err
	}
	blob, err := r.objects.get(file.id)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	content, err := blob.Reader()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	err = w.Add(entryFor(path, file.mode, blob.Size()), ctxio.Reader(ctx, content))
	return cmp.Or(err, content.Close())
}

// freezeWorktree surveys the checkout, copies it, and surveys it again. It
// commits the archive only if nothing changed in between.
func (r *Repo) freezeWorktree(ctx context.Context, store archive.Store, skipDirs []string) (Snapshot, error) {
	if r.root == "" {
		return Snapshot{}, errors.New("a bare repository has no working tree: name a revision with -ref")
	}
	snapshot, committed, err := r.identify(ctx, "HEAD")
	if err != nil {
		return Snapshot{}, err
	}
	w, err := store.Create()
	if err != nil {
		return Snapshot{}, err
	}
	defer w.Discard()
	before, err := r.survey(ctx, skipDirs)
	if err != nil {
		return Snapshot{}, err
	}
	frozen, err := before.copyTo(ctx, w)
	if err == nil {
		err = r.compare(ctx, &snapshot, before, committed, frozen)
	}
	// An edit is the likely cause of any other failure, so it is reported first.
	if err := cmp.Or(context.Cause(ctx), r.confirm(ctx, before, frozen, skipDirs), err); err != nil {
		return Snapshot{}, err
	}
	snapshot.Contents, err = w.Commit()
	return snapshot, err
}
