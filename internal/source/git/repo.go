// Package git reads Git repositories and freezes their source, with no git
// program. It gives Git's answer or refuses, and never writes to a repository.
//
// It uses go-git's decoders only: go-git's own Open, Status and ResolveRevision
// disagree with Git on many ordinary repositories, some of them silently.
package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/argonbench/argonbench/internal/source/git/gitconfig"
)

// A Repo is an open repository. It is not safe for concurrent use.
type Repo struct {
	layout
	root        string // the working tree; empty in a bare repository
	configFiles []string
	reftable    bool
	objects     *objects

	// As of the last refresh:
	refs   refs
	config gitconfig.Config
	grafts map[plumbing.Hash][]plumbing.Hash // parents that override a commit's own
}

// A layout says where a repository keeps its own files.
type layout struct {
	gitDir    string // HEAD and the index
	commonDir string // what linked worktrees share
}

// Open opens the checkout, or the bare repository, whose root is path.
func Open(path string) (*Repo, error) {
	dir, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	r, err := locate(dir)
	if err == nil {
		err = r.readFormat()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.objects = &objects{dir: r.commonDir + "/objects"}
	return r, nil
}

// Close releases the repository's open files.
func (r *Repo) Close() { r.objects.close() }

func locate(dir string) (*Repo, error) {
	switch info, err := os.Stat(dir); {
	case isAbsent(err):
		return nil, errors.New("no such directory: give the path of a Git checkout")
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, errors.New("not a directory: give the path of a Git checkout")
	}
	if found, ok := layoutOfCheckout(dir); ok {
		return &Repo{layout: found, root: dir}, nil
	}
	if found, ok := layoutOf(dir); ok {
		return &Repo{layout: found}, nil
	}
	if _, err := os.Lstat(dir + "/.git"); err == nil {
		return nil, errors.New("not a Git checkout: its .git is damaged, unreadable or points nowhere; clone it again, or run `git worktree repair`")
	}
	for above, _ := filepath.EvalSymlinks(dir); above != filepath.Dir(above); {
		above = filepath.Dir(above)
		if _, ok := layoutOfCheckout(above); ok {
			return nil, fmt.Errorf("it is below the repository's root, and only whole repositories are frozen: give %s", above)
		}
	}
	return nil, errors.New("not a Git checkout: clone the source, or run `git init` there and commit it")
}

// layoutOfCheckout follows dir/.git, which is a Git directory or names one.
func layoutOfCheckout(dir string) (layout, bool) {
	if text, err := readText(dir + "/.git"); err == nil {
		target, ok := strings.CutPrefix(text, "gitdir: ")
		if !ok {
			return layout{}, false
		}
		return layoutOf(pathFrom(dir, target))
	}
	return layoutOf(dir + "/.git")
}

func layoutOf(gitDir string) (layout, bool) {
	found := layout{gitDir: gitDir, commonDir: gitDir}
	if text, _ := readText(gitDir + "/commondir"); text != "" {
		found.commonDir = pathFrom(gitDir, text)
	}
	for _, needed := range []string{gitDir + "/HEAD", found.commonDir + "/objects", found.commonDir + "/refs"} {
		if _, err := os.Lstat(needed); err != nil {
			return layout{}, false
		}
	}
	return found, true
}

// readFormat applies the settings that say how the repository is laid out.
func (r *Repo) readFormat() error {
	r.configFiles = []string{r.commonDir + "/config"}
	format, err := gitconfig.Read(r.configFiles...)
	if err != nil {
		return err
	}
	if hash := format["extensions.objectformat"]; hash != "" && hash != "sha1" {
		return errors.New("SHA-256 repositories are not supported: commit the source to a repository made by `git init --object-format=sha1`")
	}
	r.reftable = format["extensions.refstorage"] == "reftable"
	if format.Bool("extensions.worktreeconfig", false) {
		r.configFiles = append(r.configFiles, r.gitDir+"/config.worktree")
		if format, err = gitconfig.Read(r.configFiles...); err != nil {
			return err
		}
	} else if r.gitDir != r.commonDir {
		return nil // what follows describes the main worktree only
	}
	if format.Bool("core.bare", false) {
		r.root = ""
	} else if worktree := format["core.worktree"]; worktree != "" {
		r.root = pathFrom(r.gitDir, worktree)
	}
	return nil
}

// pathFrom resolves a path that one of Git's files in dir holds.
func pathFrom(dir, path string) string {
	if path = strings.TrimRight(path, "\r\n"); !filepath.IsAbs(path) {
		path = dir + "/" + path // not cleaned: ".." may follow a symlink
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// readText reads a file that need not exist.
func readText(path string) (string, error) {
	text, err := os.ReadFile(path)
	if isAbsent(err) {
		return "", nil
	}
	return string(text), err
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
