package git

import (
	"errors"
	"maps"
	"os"
	"strings"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/argonbench/argonbench/internal/source/git/gitconfig"
	"github.com/argonbench/argonbench/internal/source/git/reftable"
)

// refs maps each ref's full name to a hash, or to "ref: " and another's name.
type refs map[string]string

// follow returns the name at the end of a chain of symbolic refs, and its hash.
func (all refs) follow(name string) (last string, id plumbing.Hash, ok bool) {
	const maxDepth = 5 // Git's own
	for range maxDepth {
		target, symbolic := strings.CutPrefix(all[name], "ref:")
		if !symbolic {
			break
		}
		name = strings.TrimSpace(target)
	}
	return name, plumbing.NewHash(all[name]), plumbing.IsHash(all[name])
}

// branch returns the branch that a ref is or points to, if any.
func (all refs) branch(name string) string {
	last, _, _ := all.follow(name)
	if branch, ok := strings.CutPrefix(last, "refs/heads/"); ok {
		return branch
	}
	return ""
}

// refresh reads the refs, packs and configuration as they are now.
func (r *Repo) refresh() (err error) {
	if r.refs, err = r.readRefs(); err != nil {
		return err
	}
	r.config, err = gitconfig.Load(gitconfig.Repository{
		Files:   r.configFiles,
		GitDirs: []string{r.gitDir, pathFrom("", r.gitDir)},
		Branch:  r.refs.branch("HEAD"),
	})
	if err != nil {
		return err
	}
	r.objects.replaced = r.replacements()
	return errors.Join(r.objects.scan(), r.readGrafts())
}

func (r *Repo) replacements() map[plumbing.Hash]plumbing.Hash {
	if _, off := os.LookupEnv("GIT_NO_REPLACE_OBJECTS"); off || !r.config.Bool("core.usereplacerefs", true) {
		return nil
	}
	replaced := map[plumbing.Hash]plumbing.Hash{}
	for name := range r.refs {
		if original, ok := strings.CutPrefix(name, "refs/replace/"); ok && plumbing.IsHash(original) {
			_, replaced[plumbing.NewHash(original)], _ = r.refs.follow(name)
		}
	}
	return replaced
}

func (r *Repo) readRefs() (refs, error) {
	all, err := r.refsIn(r.commonDir)
	if err != nil || r.gitDir == r.commonDir {
		return all, err
	}
	maps.DeleteFunc(all, func(name, _ string) bool { return isPerWorktree(name) })
	own, err := r.refsIn(r.gitDir)
	maps.Copy(all, own)
	return all, err
}

func isPerWorktree(name string) bool {
	name, ok := strings.CutPrefix(name, "refs/")
	kind, _, _ := strings.Cut(name, "/")
	return !ok || kind == "bisect" || kind == "worktree" || kind == "rewritten"
}

func (r *Repo) refsIn(dir string) (refs, error) {
	loose := refs{}
	if err := loose.readLoose(dir, ""); err != nil {
		return nil, err
	}
	if r.reftable {
		tabled, err := reftable.Read(dir + "/reftable")
		maps.Copy(loose, tabled) // FETCH_HEAD stays a file
		return loose, err
	}
	// Packed refs are read second, as `git pack-refs` may be moving loose ones there.
	all, err := packedRefs(dir)
	maps.Copy(all, loose)
	return all, err
}

func packedRefs(dir string) (refs, error) {
	packed := refs{}
	text, err := readText(dir + "/packed-refs")
	for line := range strings.Lines(text) {
		if id, name, ok := strings.Cut(strings.TrimRight(line, "\r\n"), " "); ok && id != "#" {
			packed[name] = id
		}
	}
	return packed, err
}

// readLoose reads the refs that are files in dir/prefix. At the top, those are
// HEAD, FETCH_HEAD and their like.
func (all refs) readLoose(dir, prefix string) error {
	entries, err := os.ReadDir(dir + "/" + prefix)
	for _, entry := range entries {
		name := prefix + entry.Name()
		if err == nil && !strings.HasSuffix(name, ".lock") && (prefix != "" || name == "refs" || strings.HasSuffix(name, "HEAD")) {
			err = all.readEntry(dir, name)
		}
	}
	if isAbsent(err) {
		return nil
	}
	return err
}

func (all refs) readEntry(dir, name string) error {
	if target, _ := os.Readlink(dir + "/" + name); strings.HasPrefix(target, "refs/") {
		all[name] = "ref: " + target // core.preferSymlinkRefs
		return nil
	}
	switch text, err := os.ReadFile(dir + "/" + name); {
	case errors.Is(err, syscall.EISDIR):
		return all.readLoose(dir, name+"/")
	case err == nil:
		all[name], _, _ = strings.Cut(strings.TrimSpace(string(text)), "\t") // FETCH_HEAD goes on after a tab
	case !isAbsent(err):
		return err
	}
	return nil
}
