package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/argonbench/argonbench/internal/source/git/gitconfig"
)

// submodule reads the commit that p records for a submodule. It returns nil if
// there is no repository to read it from.
func (p *part) submodule(ctx context.Context, name string, find submoduleFinder) (*part, error) {
	repo, err := find(p, name)
	if repo == nil || err != nil {
		return nil, err
	}
	id := p.files[name].id
	commit, err := repo.commit(id)
	if errors.Is(err, errMissing) {
		return nil, fmt.Errorf("it lacks the commit %s: run `git fetch` in it "+
			"(with --unshallow if it is shallow), or `git submodule update`", id)
	} else if err != nil {
		return nil, err
	}
	files, err := repo.readTree(ctx, commit.TreeHash)
	return &part{repo: repo, files: files}, err
}

// checkedOut finds a submodule that is in the working tree.
func checkedOut(p *part, name string) (*Repo, error) { return p.repo.submoduleAt(name) }

// cloned also finds a submodule that Git keeps though it is not in the working
// tree, as after `git submodule deinit`, or when a later commit moved it.
func cloned(p *part, name string) (*Repo, error) {
	inTree, err := checkedOut(p, name)
	if err != nil || inTree != nil && inTree.objects.has(p.files[name].id) {
		return inTree, err
	}
	known, err := p.submoduleName(name)
	if err != nil || !filepath.IsLocal(known) {
		return inTree, err
	}
	for _, dir := range []string{p.repo.gitDir, p.repo.commonDir} {
		if found, ok := layoutOf(dir + "/modules/" + known); ok {
			return p.repo.openSubmodule(found, "")
		}
	}
	return inTree, nil
}

// submoduleName returns the name that .gitmodules gives the submodule at a path.
func (p *part) submoduleName(at string) (string, error) {
	text, err := p.settings(".gitmodules")
	if err != nil {
		return "", err
	}
	modules, err := gitconfig.Parse(text)
	if err != nil {
		return "", fmt.Errorf(".gitmodules: %w", err)
	}
	for key, value := range modules {
		if name, ok := strings.CutSuffix(key, ".path"); ok && value == at {
			return strings.TrimPrefix(name, "submodule."), nil
		}
	}
	return "", nil
}

// submoduleAt opens the repository at a path of the working tree, or returns nil.
func (r *Repo) submoduleAt(name string) (*Repo, error) {
	if r.root == "" || !filepath.IsLocal(name) {
		return nil, nil
	}
	dir := filepath.Join(pathFrom("", r.root), name)
	found, ok := layoutOfCheckout(dir)
	if !ok || pathFrom("", dir) != dir { // Git follows no symlink to a submodule
		return nil, nil
	}
	return r.openSubmodule(found, dir)
}

// openSubmodule returns a submodule as it is now. It stays open until r is closed.
func (r *Repo) openSubmodule(found layout, root string) (*Repo, error) {
	key := found.gitDir + "\x00" + root
	if r.submodules[key] == nil {
		sub := &Repo{layout: found}
		if err := sub.open(); err != nil {
			return nil, err
		}
		sub.root, r.submodules[key] = root, sub
	}
	return r.submodules[key], r.submodules[key].refresh()
}

// surveySubmodule adds the working tree of the submodule at name to s.
func (r *Repo) surveySubmodule(ctx context.Context, s *survey, name string, skipDirs []string) error {
	sub, err := r.submoduleAt(name)
	if err != nil {
		return err
	}
	if sub == nil {
		entries, err := os.ReadDir(s.root + name)
		if !isAbsent(err) { // to Git, one that is merely not checked out is unchanged
			s.submodules[name] = s.index[name].version
		}
		if len(entries) == 0 {
			s.leftOut[name+"/"] = AbsentSubmodule
		}
		return nil
	}
	inner, err := sub.survey(ctx, skipDirs)
	if err != nil {
		return err
	}
	_, head, _ := sub.refs.follow("HEAD")
	s.submodules[name] = version{head, s.index[name].mode}
	copyBelow(name, s.index, inner.index)
	copyBelow(name, s.files, inner.files)
	copyBelow(name, s.submodules, inner.submodules)
	copyBelow(name, s.leftOut, inner.leftOut)
	return nil
}

func copyBelow[V any](dir string, to, from map[string]V) {
	for name, value := range from {
		to[dir+"/"+name] = value
	}
}
