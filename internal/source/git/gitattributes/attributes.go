// Package gitattributes finds the attributes that Git gives a file.
package gitattributes

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/argonbench/argonbench/internal/source/git/gitignore"
)

// The values of an attribute that is written as "name" or as "-name". One that
// is unspecified has the empty value.
const (
	Set   = "\x00set"
	Unset = "\x00unset"
)

// Rules are the lines of the attribute files that hold in one directory. The
// zero Rules give no attribute.
type Rules struct {
	FoldCase bool   // core.ignoreCase
	lines    []line // weakest first
	macros   map[string][]attribute
}

type line struct {
	pattern    gitignore.Rules // of one rule, since the two files share their patterns
	attributes []attribute
}

type attribute struct{ name, value string }

var binaryMacro = []attribute{{"diff", Unset}, {"merge", Unset}, {"text", Unset}}

// With returns the rules together with those of one more file, which override
// them. Its patterns start at dir, which is "" for the root and else ends with
// a slash. As in Git, only a file of the root can define a macro.
func (r Rules) With(dir, text string) Rules {
	r.lines = slices.Clip(r.lines)
	for text := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		pattern, attributes := parseLine(text)
		switch macro, isMacro := strings.CutPrefix(pattern, "[attr]"); {
		case isMacro && dir == "":
			macros := map[string][]attribute{}
			maps.Copy(macros, r.macros)
			macros[macro], r.macros = attributes, macros
		case !isMacro && len(attributes) > 0:
			r.lines = append(r.lines, line{gitignore.One(dir, pattern, r.FoldCase), attributes})
		}
	}
	return r
}

var validName = regexp.MustCompile(`^[\w.][\w.-]*$`)

// parseLine returns nothing for a comment, or for a line with a name that Git refuses.
func parseLine(text string) (pattern string, attributes []attribute) {
	text = strings.TrimSpace(text)
	if quoted, err := strconv.QuotedPrefix(text); err == nil && text[0] == '"' {
		pattern, _ = strconv.Unquote(quoted)
		text = text[len(quoted):]
	} else if end := strings.IndexAny(text, " \t"); end > 0 && text[0] != '#' {
		pattern, text = text[:end], text[end:]
	} else {
		return "", nil
	}
	for word := range strings.FieldsSeq(text) {
		name, value, hasValue := strings.Cut(word, "=")
		switch {
		case word[0] == '-':
			name, value = name[1:], Unset
		case word[0] == '!':
			name, value = name[1:], ""
		case !hasValue:
			value = Set
		}
		if !validName.MatchString(name) {
			return "", nil
		}
		attributes = append(attributes, attribute{name, value})
	}
	return pattern, attributes
}

// Of returns the attributes of a file in the rules' directory.
func (r Rules) Of(path string) map[string]string {
	if len(r.lines) == 0 {
		return nil
	}
	found := map[string]string{}
	for _, line := range slices.Backward(r.lines) {
		if line.pattern.Ignores(path, false) {
			r.fill(found, line.attributes)
		}
	}
	return found
}

// fill adds the attributes that no stronger line has decided, and expands macros.
func (r Rules) fill(found map[string]string, attributes []attribute) {
	for _, a := range slices.Backward(attributes) {
		if _, decided := found[a.name]; decided {
			continue
		}
		found[a.name] = a.value
		if macro, defined := r.macros[a.name]; defined && a.value == Set {
			r.fill(found, macro)
		} else if a.name == "binary" && a.value == Set {
			r.fill(found, binaryMacro)
		}
	}
}
