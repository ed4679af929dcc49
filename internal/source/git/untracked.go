package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/argonbench/argonbench/internal/source/git/gitignore"
)

// A walker adds a working tree's untracked files to a survey.
type walker struct {
	*survey
	objects    *objects
	foldCase   bool
	precompose bool
	tracked    map[string]bool // by key; a directory's ends with a slash
	skipped    []fs.FileInfo
}

func (r *Repo) findUntracked(ctx context.Context, s *survey, skipDirs []string) error {
	w := walker{
		survey: s, objects: r.objects, tracked: make(map[string]bool, len(s.index)),
		foldCase:   r.config.Bool("core.ignorecase", false),
		precompose: runtime.GOOS == "darwin" && r.config.Bool("core.precomposeunicode", false),
	}
	for name := range s.index {
		for key := w.key(name); key != "" && !w.tracked[key]; key, _ = path.Split(key[:len(key)-1]) {
			w.tracked[key] = true
		}
	}
	for _, dir := range skipDirs {
		if info, err := os.Stat(dir); err == nil {
			w.skipped = append(w.skipped, info)
		}
	}
	rules, err := r.excludes(gitignore.Rules{FoldCase: w.foldCase})
	if err != nil {
		return err
	}
	return w.walk(ctx, "", rules)
}

// excludes adds the rules that live outside the working tree.
func (r *Repo) excludes(rules gitignore.Rules) (gitignore.Rules, error) {
	for _, file := range []string{r.userFile("core.excludesfile", "ignore"), r.commonDir + "/info/exclude"} {
		text, err := readSettings(file)
		if err != nil {
			return rules, err
		}
		rules = rules.With("", text)
	}
	return rules, nil
}

func (w *walker) key(name string) string {
	if w.foldCase {
		return gitignore.Fold(name)
	}
	return name
}

// walk visits dir, which is "" or ends with a slash.
func (w *walker) walk(ctx context.Context, dir string, rules gitignore.Rules) error {
	entries, err := os.ReadDir(w.root + dir)
	if isAbsent(err) || errors.Is(err, fs.ErrPermission) {
		return nil // as Git does
	}
	if err != nil {
		return unreadable(dir, err)
	}
	text, err := w.readIgnoreFile(dir + ".gitignore")
	if err != nil {
		return unreadable(dir+".gitignore", err)
	}
	rules = rules.With(dir, text)
	for _, entry := range entries {
		if err := w.visit(ctx, dir, entry, rules); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

func (w *walker) readIgnoreFile(name string) (string, error) {
	switch info, err := os.Lstat(w.root + name); {
	case err == nil && info.Mode().IsRegular() && info.Size() <= maxSettingsFile:
		return readText(w.root + name)
	case w.index[name].hiddenBy == skipWorktree:
		return w.objects.blob(w.index[name].id, maxSettingsFile)
	}
	return "", nil // Git follows no symlink here
}

func (w *walker) visit(ctx context.Context, dir string, entry fs.DirEntry, rules gitignore.Rules) error {
	name := dir + entry.Name()
	if w.precompose {
		name = norm.NFC.String(name)
	}
	switch {
	case w.key(entry.Name()) == ".git", !entry.IsDir() && w.tracked[w.key(name)]:
		return nil
	case entry.IsDir():
		return w.visitDir(ctx, name, entry, rules)
	case rules.Ignores(name, false):
		w.leftOut[name] = Ignored
		return nil
	}
	return w.add(name)
}

func (w *walker) visitDir(ctx context.Context, name string, entry fs.DirEntry, rules gitignore.Rules) error {
	if w.isSkipped(entry) {
		return nil
	}
	holdsTracked := w.tracked[w.key(name)+"/"]
	var nested layout
	var isNested bool
	if !holdsTracked {
		nested, isNested = layoutOfCheckout(w.root + name)
	}
	switch ignored := rules.Ignores(name, true); {
	case isNested && w.index[name].isSubmodule():
		return nil // it has a survey of its own
	case ignored && holdsTracked:
		// Git need not look here, but a build would see the untracked files beside the tracked.
		rules = rules.Everything()
	case ignored:
		w.leftOut[name+"/"] = Ignored
		return nil
	case isNested && nested.gitDir != nested.commonDir:
		w.leftOut[name+"/"] = OtherWorktree
		return nil
	case isNested:
		return fmt.Errorf("%q is a nested repository, and those cannot be frozen: "+
			"ignore it, make it a submodule, or name a revision with -ref", name)
	}
	return w.walk(ctx, name+"/", rules)
}

func (w *walker) isSkipped(dir fs.DirEntry) bool {
	info, err := dir.Info()
	return err == nil && slices.ContainsFunc(w.skipped, func(skipped fs.FileInfo) bool { return os.SameFile(info, skipped) })
}
