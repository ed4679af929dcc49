package checkout

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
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
	if commit, branch, err = r.lookUp(name); steps != "" {
		branch = ""
	}
	for err == nil && steps != "" {
		commit, steps, err = r.takeStep(commit, steps)
	}
	if err != nil {
		return nil, "", fmt.Errorf("revision %q: %w", rev, err)
	}
	return commit, branch, nil
}

// lookUp tries what Git tries, in Git's order: a full hash, a ref, a short hash.
func (r *Repo) lookUp(name string) (commit *object.Commit, branch string, err error) {
	if name == "@" {
		name = "HEAD"
	}
	if plumbing.IsHash(name) {
		commit, err = r.peel(plumbing.NewHash(name))
		return commit, "", err
	}
	for _, form := range []string{"%s", "refs/%s", "refs/tags/%s", "refs/heads/%s", "refs/remotes/%s", "refs/remotes/%s/HEAD"} {
		if last, id, ok := r.refs.follow(fmt.Sprintf(form, name)); ok {
			commit, err = r.peel(id)
			return commit, r.refs.branch(last), err
		}
	}
	switch {
	case hashPrefix.MatchString(name):
		commit, err = r.expand(strings.ToLower(name))
	case strings.HasPrefix(name, ":/"):
		commit, err = r.search(name[2:], r.tips())
	case name == "HEAD":
		err = errors.New("the repository has no commit yet: commit the source first")
	case strings.Contains(name, "@{") || described.MatchString(name):
		err = errors.New("@{...} and `git describe` names are not supported: give the hash that `git rev-parse` prints for it")
	case strings.Contains(name, ":") || strings.Contains(name, ".."):
		err = errNotCommit
	default:
		err = errUnknown
	}
	return commit, "", err
}

var errUnknown = errors.New("no such branch, tag or commit: check the name, or fetch it (`git fetch --tags`)")

// expand returns the one commit that a short hash can mean.
func (r *Repo) expand(prefix string) (*object.Commit, error) {
	ids, err := r.objects.withPrefix(prefix)
	if err != nil {
		return nil, err
	}
	var only *object.Commit
	for id := range ids {
		switch commit, err := r.peel(id); {
		case errors.Is(err, errNotCommit):
		case err != nil:
			return nil, err
		case only != nil:
			return nil, errors.New("the short hash is ambiguous: give more digits")
		default:
			only = commit
		}
	}
	if only == nil {
		return nil, errUnknown
	}
	return only, nil
}

// takeStep applies the first ~N, ^N or ^{...} of steps.
func (r *Repo) takeStep(from *object.Commit, steps string) (to *object.Commit, rest string, err error) {
	match := step.FindStringSubmatch(steps)
	if match == nil {
		return nil, "", errNotCommit
	}
	braced, operator, rest := match[1], match[2], steps[len(match[0]):]
	n, err := strconv.Atoi(cmp.Or(match[3], "1"))
	switch {
	case err != nil:
		return nil, "", errNoParent
	case operator == "^" && n > 0:
		to, err = r.parent(from, n)
	case operator == "~":
		for to = from; n > 0 && err == nil; n-- {
			to, err = r.parent(to, 1)
		}
	case strings.HasPrefix(braced, "/"):
		to, err = r.search(braced[1:], []*object.Commit{from})
	case braced == "" || braced == "commit" || braced == "object" || braced == "tag":
		to = from
	default:
		err = errNotCommit
	}
	return to, rest, err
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
