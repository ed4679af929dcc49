package gitconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/source/git/gitignore"
)

const maxIncludeDepth = 10 // Git's own

// A Repository is what decides which configuration applies.
type Repository struct {
	Files   []string // its own, weakest first
	GitDirs []string // its Git directory, with and without symlinks resolved
	Branch  string
}

// Load returns the configuration in force in a repository.
func Load(repo Repository) (Config, error) {
	// An include may depend on a remote that is set after it, so read twice.
	l := loader{Repository: repo}
	for range 2 {
		l.config = Config{}
		for _, path := range sharedFiles() {
			if err := l.include(path, 0); err != nil && !errors.Is(err, fs.ErrPermission) {
				return nil, err
			}
		}
		for _, path := range repo.Files {
			if err := l.include(path, 0); err != nil {
				return nil, err
			}
		}
		if err := l.apply(environment(), "", 0); err != nil {
			return nil, err
		}
	}
	return l.config, nil
}

type loader struct {
	Repository
	config  Config
	remotes []string // URLs
}

func (l *loader) include(path string, depth int) error {
	if depth > maxIncludeDepth {
		return fmt.Errorf("the Git configuration %s includes itself: remove that include", path)
	}
	settings, err := readFile(path)
	if err != nil {
		return err
	}
	return l.apply(settings, path, depth)
}

func (l *loader) apply(settings []setting, file string, depth int) error {
	for _, s := range settings {
		l.config[s.key] = s.value
		if _, ok := subsection(s.key, "remote", "url"); ok {
			l.remotes = append(l.remotes, s.value)
		}
		condition, conditional := subsection(s.key, "includeif", "path")
		if s.key != "include.path" && (!conditional || !l.holds(condition, file)) {
			continue
		}
		path := ExpandHome(s.value)
		if !filepath.IsAbs(path) {
			path = filepath.Dir(file) + "/" + path // not cleaned: ".." may follow a symlink
		}
		if err := l.include(path, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func subsection(key, section, name string) (string, bool) {
	key, inSection := strings.CutPrefix(key, section+".")
	key, named := strings.CutSuffix(key, "."+name)
	return key, inSection && named
}

// holds evaluates the condition of an includeIf in file.
func (l *loader) holds(condition, file string) bool {
	switch kind, pattern, _ := strings.Cut(condition, ":"); kind {
	case "gitdir", "gitdir/i":
		return slices.ContainsFunc(l.GitDirs, gitignore.Compile(orBelow(dirPattern(pattern, file)), kind == "gitdir/i").Match)
	case "onbranch":
		return l.Branch != "" && gitignore.Compile(orBelow(pattern), false).Match(l.Branch)
	case "hasconfig":
		pattern, ok := strings.CutPrefix(pattern, "remote.*.url:")
		return ok && slices.ContainsFunc(l.remotes, gitignore.Compile(pattern, false).Match)
	}
	return false
}

var quoteGlob = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

func dirPattern(pattern, file string) string {
	switch {
	case strings.HasPrefix(pattern, "~/"):
		return realPath(ExpandHome("~")) + pattern[1:]
	case strings.HasPrefix(pattern, "./"):
		return quoteGlob.Replace(filepath.Dir(realPath(file))) + pattern[1:]
	}
	if pattern = ExpandHome(pattern); filepath.IsAbs(pattern) {
		return pattern
	}
	return "**/" + pattern
}

func orBelow(pattern string) string {
	if strings.HasSuffix(pattern, "/") {
		return pattern + "**"
	}
	return pattern
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
