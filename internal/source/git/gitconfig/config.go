// Package gitconfig reads a repository's configuration as Git does: from the
// system's, the user's and its own files, their includes, and the environment.
package gitconfig

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// A Config holds the last value of each key, such as "core.filemode". Section
// and variable names are in lower case.
type Config map[string]string

// Bool returns a key's truth, or fallback if it is not set.
func (c Config) Bool(key string, fallback bool) bool {
	value, ok := c[key]
	if !ok {
		return fallback
	}
	return isTrue(value)
}

func isTrue(value string) bool {
	switch strings.ToLower(value) {
	case "", "false", "no", "off", "0":
		return false
	}
	return true
}

// Read returns the settings of the given files alone, without their includes.
// That is how Git reads those that describe a repository's format.
func Read(paths ...string) (Config, error) {
	config := Config{}
	for _, path := range paths {
		settings, err := readFile(path)
		if err != nil {
			return nil, err
		}
		config.set(settings)
	}
	return config, nil
}

// Parse returns the settings of a text in the same format, such as .gitmodules.
func Parse(text string) (Config, error) {
	settings, err := parse(text)
	config := Config{}
	config.set(settings)
	return config, err
}

func (c Config) set(settings []setting) {
	for _, s := range settings {
		c[s.key] = s.value
	}
}

func readFile(path string) ([]setting, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	settings, err := parse(string(text))
	if err != nil {
		return nil, fmt.Errorf("the Git configuration %s: %w", path, err)
	}
	return settings, nil
}

// sharedFiles returns the system's and the user's files, weakest first.
func sharedFiles() []string {
	var files []string
	if !isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		files = append(files, cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if global, ok := os.LookupEnv("GIT_CONFIG_GLOBAL"); ok {
		return append(files, global)
	}
	return append(files, UserFile("config"), ExpandHome("~/.gitconfig"))
}

// environment returns the settings of GIT_CONFIG_COUNT.
func environment() []setting {
	var settings []setting
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for i := range min(count, len(os.Environ())) {
		key := strings.Split(os.Getenv(fmt.Sprint("GIT_CONFIG_KEY_", i)), ".")
		key[0], key[len(key)-1] = strings.ToLower(key[0]), strings.ToLower(key[len(key)-1])
		settings = append(settings, setting{strings.Join(key, "."), os.Getenv(fmt.Sprint("GIT_CONFIG_VALUE_", i))})
	}
	return settings
}

// UserFile returns the path of a file in the user's Git directory.
func UserFile(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), ExpandHome("~/.config")), "git", name)
}

// ExpandHome replaces a leading "~" or "~user" with that home directory.
func ExpandHome(path string) string {
	first, _, _ := strings.Cut(path, "/")
	if first == "~" {
		return os.Getenv("HOME") + path[1:]
	}
	if name, ok := strings.CutPrefix(first, "~"); ok {
		if owner, err := user.Lookup(name); err == nil {
			return owner.HomeDir + path[len(first):]
		}
	}
	return path
}
