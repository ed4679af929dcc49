package git

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Between returns the commits that `git log base..tip` lists, newest first. It
// fails in a shallow clone that cannot show them all.
func (r *Repo) Between(ctx context.Context, base, tip string) ([]Commit, error) {
	if err := r.refresh(); err != nil {
		return nil, err
	}
	seen := map[plumbing.Hash]bool{}
	if _, err := r.reach(ctx, base, seen); err != nil {
		return nil, err
	}
	found, err := r.reach(ctx, tip, seen)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(found, func(a, b *object.Commit) int { return b.Committer.When.Compare(a.Committer.When) })
	commits := make([]Commit, len(found))
	for i, commit := range found {
		if parents, grafted := r.grafts[commit.Hash]; grafted && len(parents) == 0 {
			return nil, errNoParent
		}
		commits[i] = Commit{commit.Hash.String(), subject(commit.Message)}
	}
	return commits, nil
}

// reach returns a revision's commit and its ancestors, but for those in seen, to
// which it adds them.
func (r *Repo) reach(ctx context.Context, rev string, seen map[plumbing.Hash]bool) ([]*object.Commit, error) {
	start, _, err := r.resolve(rev)
	if err != nil {
		return nil, err
	}
	var found []*object.Commit
	for pending := []plumbing.Hash{start.Hash}; len(pending) > 0 && ctx.Err() == nil; pending = pending[1:] {
		if seen[pending[0]] {
			continue
		}
		commit, err := r.commit(pending[0])
		if err != nil {
			return nil, err
		}
		seen[commit.Hash] = true
		found, pending = append(found, commit), append(pending, commit.ParentHashes...)
	}
	return found, context.Cause(ctx)
}

// Tags returns the name of every tag of a commit, sorted.
func (r *Repo) Tags() ([]string, error) {
	if err := r.refresh(); err != nil {
		return nil, err
	}
	var tags []string
	for _, name := range slices.Sorted(maps.Keys(r.refs)) {
		if tag, ok := strings.CutPrefix(name, "refs/tags/"); ok {
			_, id, _ := r.refs.follow(name)
			if _, err := r.peel(id); !errors.Is(err, errNotCommit) {
				tags = append(tags, tag)
			}
		}
	}
	return tags, nil
}
