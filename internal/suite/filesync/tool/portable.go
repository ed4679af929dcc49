package tool

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/argonbench/argonbench/internal/sys/secret"
)

// hostMark is what a scrubber leaves of a path, before its last element.
const hostMark = "<host>/"

// Portable returns the definition as a bundle may hold it: with no path of
// this host.
func (d Definition) Portable() Definition {
	return d.rewrite(func(word string) string {
		if _, err := os.Stat(word); err == nil && filepath.IsAbs(word) && word != "/" {
			return hostMark + filepath.Base(word) // also if it holds spaces, at which a scrubber stops
		}
		return new(secret.Scrubber).Portable(word)
	})
}

// Restore makes a portable definition runnable. One that had paths gets them
// back from its file, if that is among files. Otherwise its programs are
// looked for on PATH, by name.
func (d Definition) Restore(files []string) (Definition, error) {
	if !d.LacksPaths() {
		return d, nil
	}
	for _, file := range files {
		if loaded, err := Load(file); err == nil && loaded.Portable().sameCommands(d) {
			return loaded, nil
		}
	}
	d = d.rewrite(func(word string) string { return word }) // a copy
	for _, command := range d.commands() {
		if words := *command; len(words) > 0 {
			words[0] = strings.TrimPrefix(words[0], hostMark)
		}
	}
	for i, alias := range d.AlsoNamed {
		d.AlsoNamed[i] = strings.TrimPrefix(alias, hostMark)
	}
	if lost := d.lostPath(); lost != "" {
		return d, fmt.Errorf("%s needs a path that no bundle keeps (%s): pass its definition, with nothing but paths changed", d.Name, lost)
	}
	return d, nil
}

// LacksPaths reports whether Portable took a path out of the definition.
func (d Definition) LacksPaths() bool { return d.lostPath() != "" }

func (d Definition) lostPath() (lost string) {
	d.rewrite(func(word string) string {
		if strings.Contains(word, hostMark) {
			lost = word
		}
		return word
	})
	return lost
}

func (d Definition) sameCommands(other Definition) bool {
	commands := func(d Definition) string {
		d.PassEnv, d.Deviations, d.Notes = nil, nil, nil
		text, _ := json.Marshal(d) // as a bundle holds it
		return string(text)
	}
	return commands(d) == commands(other)
}
