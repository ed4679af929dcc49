package git

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

var (
	hashPrefix = regexp.MustCompile(`^[0-9a-fA-F]{4,39}$`)
	described  = regexp.MustCompile(`-g[0-9a-f]{4,}$`)
	step       = regexp.MustCompile(`^(?:\^\{([^}]*)\}|([~^])([0-9]*))`)

	errNotCommit = errors.New("it does not name a commit: give a branch, a tag or a commit's hash")
	errUnknown   = errors.New("no such branch, tag or commit: check the name, or fetch it (`git fetch --tags`)")
)

// Resolve returns the hash of the commit that a revision names.
func (r *Repo) Resolve(rev string) (commit string, err error) {
	if err := r.refresh(); err != nil {
		return "", err
	}
	found, _, err := r.resolve(rev)
	if err != nil {
		return "", err
	}
	return found.Hash.String(), nil
}

// resolve returns a revision's commit, and its branch if it names one.
func (r *Repo) resolve(rev string) (commit *object.Commit, branch string, err error) {
	name, steps := rev, ""
	if i := strings.IndexAny(rev, "~^"); i >= 0 && !strings.HasPrefix(rev, ":/") {
		name, steps = rev[:i], rev[i:]
	}
	id, branch, err := r.lookUp(name)
	for ; err == nil && steps != ""; branch = "" {
		id, steps, err = r.takeStep(id, steps)
	}
	if err == nil {
		commit, err = r.peel(id)
	}
	if err != nil {
		return nil, "", fmt.Errorf("revision %q: %w", rev, err)
	}
	return commit, branch, nil
}

// lookUp tries what Git tries, in Git's order: a full hash, a ref, a short hash.
func (r *Repo) lookUp(name string) (id plumbing.Hash, branch string, err error) {
	if name == "@" {
		name = "HEAD"
	}
	if plumbing.IsHash(name) {
		return plumbing.NewHash(name), "", nil
	}
	for _, form := range []string{"%s", "refs/%s", "refs/tags/%s", "refs/heads/%s", "refs/remotes/%s", "refs/remotes/%s/HEAD"} {
		if last, id, ok := r.refs.follow(fmt.Sprintf(form, name)); ok {
			return id, r.refs.branch(last), nil
		}
	}
	switch {
	case hashPrefix.MatchString(name):
		id, err = r.expand(strings.ToLower(name))
	case strings.HasPrefix(name, ":/"):
		id, err = r.search(name[2:], r.tips())
	case name == "HEAD":
		err = errors.New("the repository has no commit yet: commit the source first")
	case strings.Contains(name, "@{") || described.MatchString(name):
		err = errors.New("@{...} and `git describe` names are not supported: give the hash that `git rev-parse` prints for it")
	case strings.Contains(name, ":") || strings.Contains(name, ".."):
		err = errNotCommit
	default:
		err = errUnknown
	}
	return id, "", err
}

// expand returns the one commit, or tag of a commit, that a short hash can mean.
func (r *Repo) expand(prefix string) (plumbing.Hash, error) {
	ids, err := r.objects.withPrefix(prefix)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	maps.DeleteFunc(ids, func(id plumbing.Hash, _ bool) bool {
		_, err := r.peel(id)
		return errors.Is(err, errNotCommit)
	})
	switch candidates := slices.Collect(maps.Keys(ids)); len(candidates) {
	case 0:
		return plumbing.ZeroHash, errUnknown
	case 1:
		return candidates[0], nil
	}
	return plumbing.ZeroHash, errors.New("the short hash is ambiguous: give more digits")
}

// takeStep applies the first ~N, ^N or ^{...} of steps.
func (r *Repo) takeStep(id plumbing.Hash, steps string) (next plumbing.Hash, rest string, err error) {
	match := step.FindStringSubmatch(steps)
	if match == nil {
		return id, "", errNotCommit
	}
	commit, err := r.peel(id)
	if err != nil {
		return id, "", err
	}
	switch braced, operator := match[1], match[2]; {
	case operator != "":
		next, err = r.ancestor(commit, operator, cmp.Or(match[3], "1"))
	case strings.HasPrefix(braced, "/"):
		next, err = r.search(braced[1:], []*object.Commit{commit})
	case braced == "" || braced == "commit":
		next = commit.Hash
	case braced == "object" || braced == "tag" && id != commit.Hash:
		next = id
	default:
		err = errNotCommit
	}
	return next, steps[len(match[0]):], err
}

// ancestor follows the nth parent once for "^", or the first n times for "~".
func (r *Repo) ancestor(commit *object.Commit, operator, number string) (plumbing.Hash, error) {
	n, err := strconv.Atoi(number)
	if err != nil {
		return plumbing.ZeroHash, errNoParent
	}
	parent, times := 1, n
	if operator == "^" {
		parent, times = n, min(n, 1)
	}
	for range times {
		if commit, err = r.parent(commit, parent); err != nil {
			return plumbing.ZeroHash, err
		}
	}
	return commit.Hash, nil
}

// peel returns the commit that an object is, or that a chain of tags ends in.
func (r *Repo) peel(id plumbing.Hash) (*object.Commit, error) {
	const maxTags = 100 // `git replace` can make a tag its own target
	for range maxTags {
		found, err := r.objects.get(id)
		if err != nil {
			return nil, err
		}
		if found.Type() == plumbing.CommitObject {
			return r.commit(id)
		}
		if found.Type() != plumbing.TagObject {
			break
		}
		var tag object.Tag
		if err := tag.Decode(found); err != nil {
			return nil, err
		}
		id = tag.Target
	}
	return nil, errNotCommit
}
