package tool

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// HashFile returns a file's SHA-256.
func HashFile(name string) (string, error) {
	f, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

// hashPath returns the SHA-256 of a file, or of the names and hashes of a folder's files.
func hashPath(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return HashFile(path)
	}
	listing := sha256.New()
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		sum, err := HashFile(filepath.Join(path, name))
		fmt.Fprintf(listing, "%s  %s\n", sum, name)
		return err
	})
	return fmt.Sprintf("%x", listing.Sum(nil)), err
}

var (
	// An interpreter runs the first file among its arguments.
	interpreter = regexp.MustCompile(`^((ba|da|z)?sh|node(js)?|deno|bun|tsx|python[\d.]*|ruby|perl|php|lua|java|dotnet)$`)
	scriptName  = regexp.MustCompile(`\.([cm]?[jt]s|py|pyz|rb|pl|php|lua|sh|bash|jar|dll|wasm)$`)
	// A wrapper is a program whose arguments name the program that does the work.
	wrapper   = regexp.MustCompile(`^((ba|da|z)?sh|env|nice|ionice|nohup|time|timeout|taskset|stdbuf|flock)$`)
	shellWord = regexp.MustCompile(`[^\s;&|()<>"']+`)
)

// hashOthers hashes what works besides the main program: the other commands'
// programs, the scripts and programs among the arguments, and also_hash.
// Other files are left alone, since the hash of a password file gives it away.
func (t *Tool) hashOthers(main string) (files []File, err error) {
	var paths []string
	for key, command := range t.commands() {
		if words := *command; key != "version" && len(words) > 0 {
			paths = append(append(paths, t.programs[words[0]]), codeIn(words)...)
		}
	}
	for _, name := range t.AlsoHash {
		if !filepath.IsAbs(name) {
			if name, err = exec.LookPath(name); err != nil {
				return nil, fmt.Errorf("%s: also_hash takes programs on PATH, and paths such as ./lib: %w", t.Name, err)
			}
		}
		paths = append(paths, name)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if path == main {
			continue
		}
		sum, err := hashPath(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.Name, err)
		}
		files = append(files, File{filepath.Base(path), sum})
	}
	return files, nil
}

// codeIn returns the paths of the scripts and programs that a command's arguments name.
func codeIn(command []string) (paths []string) {
	program, words := filepath.Base(command[0]), slices.Clone(command[1:])
	wraps := wrapper.MatchString(program)
	if wraps {
		words = append(words, shellWord.FindAllString(strings.Join(words, " "), -1)...)
	}
	for i, word := range words {
		if _, value, isOption := strings.Cut(word, "=/"); isOption {
			word = "/" + value
		}
		info, missing := os.Stat(word)
		isFile := filepath.IsAbs(word) && missing == nil && info.Mode().IsRegular()
		if isFile && (scriptName.MatchString(word) || i == 0 && interpreter.MatchString(program)) {
			paths = append(paths, word)
		} else if path, err := exec.LookPath(word); err == nil && wraps && filepath.IsAbs(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
