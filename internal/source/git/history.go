package git

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

var errNoParent = errors.New("the history has no such parent; in a shallow clone, run `git fetch --unshallow`")

// A Commit is one step of a history.
type Commit struct{ Hash, Subject string }

// FirstParents returns bad's first-parent line, oldest first, from the newest commit on
// it that good has in its history. That is good itself if it lies on the line, and
// otherwise the merge base, at which good's branch left it.
func (r *Repo) FirstParents(ctx context.Context, good, bad string) ([]Commit, error) {
	oldest, err := r.Resolve(good)
	if err != nil {
		return nil, err
	}
	line, found, err := r.firstParentsUntil(bad, map[plumbing.Hash]bool{plumbing.NewHash(oldest): true})
	if found || err != nil {
		return line, err
	}
	ancestors := map[plumbing.Hash]bool{}
	if _, err := r.reach(ctx, good, ancestors); err != nil {
		return nil, err
	}
	if line, found, err = r.firstParentsUntil(bad, ancestors); found || err != nil {
		return line, err
	}
	return nil, fmt.Errorf("%q shares no commit with the first-parent line of %q; "+
		"in a shallow clone, run `git fetch --unshallow`", good, bad)
}

// firstParentsUntil walks back from tip to the first commit among ends, and returns the way oldest first.
func (r *Repo) firstParentsUntil(tip string, ends map[plumbing.Hash]bool) (line []Commit, found bool, err error) {
	seen := map[plumbing.Hash]bool{} // grafts can make a cycle
	commit, _, err := r.resolve(tip)
	for ; err == nil && !seen[commit.Hash]; commit, err = r.parent(commit, 1) {
		seen[commit.Hash] = true
		line = append(line, Commit{commit.Hash.String(), subject(commit.Message)})
		if ends[commit.Hash] {
			slices.Reverse(line)
			return line, true, nil
		}
	}
	if line != nil && errors.Is(err, errNoParent) {
		err = nil
	}
	return nil, false, err
}

// Commit returns the commit that a revision names.
func (r *Repo) Commit(rev string) (Commit, error) {
	if err := r.refresh(); err != nil {
		return Commit{}, err
	}
	commit, _, err := r.resolve(rev)
	if err != nil {
		return Commit{}, err
	}
	return Commit{commit.Hash.String(), subject(commit.Message)}, nil
}

// subject returns a message's first paragraph as one line.
func subject(message string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimLeft(message, "\r\n")) {
		if line = strings.TrimRight(line, " \t\r\n"); line == "" {
			break
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, " ")
}

func (r *Repo) commit(id plumbing.Hash) (*object.Commit, error) {
	commit := &object.Commit{}
	if err := r.objects.decode(id, commit); err != nil {
		return nil, err
	}
	commit.Hash = id // a replaced commit keeps its name
	if parents, ok := r.grafts[id]; ok {
		commit.ParentHashes = parents
	}
	return commit, nil
}

// parent returns a commit's nth parent, counting from 1.
func (r *Repo) parent(commit *object.Commit, n int) (*object.Commit, error) {
	if n > len(commit.ParentHashes) {
		return nil, errNoParent
	}
	return r.commit(commit.ParentHashes[n-1])
}

// readGrafts reads lines of a commit and its parents. A shallow clone's edge is
// written the same way, with no parents.
func (r *Repo) readGrafts() error {
	r.grafts = map[plumbing.Hash][]plumbing.Hash{}
	for _, name := range []string{"/info/grafts", "/shallow"} {
		text, err := readText(r.commonDir + name)
		if err != nil {
			return err
		}
		for line := range strings.Lines(text) {
			var ids []plumbing.Hash
			for field := range strings.FieldsSeq(line) {
				ids = append(ids, plumbing.NewHash(field))
			}
			if len(ids) > 0 {
				r.grafts[ids[0]] = ids[1:]
			}
		}
	}
	return nil
}

// tips returns the commits of HEAD and of every ref.
func (r *Repo) tips() []*object.Commit {
	var tips []*object.Commit
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(r.refs))) {
		_, id, _ := r.refs.follow(name)
		if commit, err := r.peel(id); err == nil && (name == "HEAD" || strings.HasPrefix(name, "refs/")) {
			tips = append(tips, commit)
		}
	}
	return tips
}

// search returns the youngest commit at or behind those in queue whose message
// matches pattern, or does not match it if it starts with "!-".
func (r *Repo) search(pattern string, queue []*object.Commit) (plumbing.Hash, error) {
	pattern, negated := strings.CutPrefix(pattern, "!-")
	if !negated {
		pattern = strings.TrimPrefix(pattern, "!")
	}
	message, err := regexp.Compile("(?s)" + pattern)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	seen := map[plumbing.Hash]bool{}
	for len(queue) > 0 {
		slices.SortStableFunc(queue, func(a, b *object.Commit) int { return b.Committer.When.Compare(a.Committer.When) })
		youngest := queue[0]
		if queue = queue[1:]; seen[youngest.Hash] {
			continue
		}
		if seen[youngest.Hash] = true; message.MatchString(youngest.Message) != negated {
			return youngest.Hash, nil
		}
		for _, id := range youngest.ParentHashes {
			parent, err := r.commit(id)
			if err != nil {
				return plumbing.ZeroHash, err
			}
			queue = append(queue, parent)
		}
	}
	return plumbing.ZeroHash, errors.New("no commit's message matches: give a branch, a tag or a commit's hash")
}
