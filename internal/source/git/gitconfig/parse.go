package gitconfig

import (
	"fmt"
	"regexp"
	"strings"
)

// A setting's key is "section.name" or "section.subsection.name", in lower case
// but for the subsection.
type setting struct{ key, value string }

var (
	blank      = regexp.MustCompile(`^(?:[ \t\r\n]+|[#;].*)`)
	header     = regexp.MustCompile(`^\[([A-Za-z0-9.-]*)(?:[ \t\r]+("(?:[^"\\\n]|\\.)*"))?\]`)
	assignment = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9-]*)[ \t]*([=\n])`)
	escaped    = regexp.MustCompile(`\\(.)`)
	escapes    = map[byte]string{'\n': "", 'n': "\n", 't': "\t", 'b': "\b", '\\': `\`, '"': `"`}
)

// parse returns a file's settings in order, which matters to includes and which
// go-git's parser loses.
func parse(text string) ([]setting, error) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n") + "\n"
	var settings []setting
	var section string // with its dot; Git allows a key before the first
	for rest := text; rest != ""; {
		if skipped := blank.FindString(rest); skipped != "" {
			rest = rest[len(skipped):]
		} else if match := header.FindStringSubmatch(rest); match != nil && match[0] != "[]" {
			section, rest = sectionName(match[1], match[2])+".", rest[len(match[0]):]
		} else if name, value, after, ok := readAssignment(rest); ok {
			settings, rest = append(settings, setting{section + name, value}), after
		} else {
			return nil, fmt.Errorf("line %d is malformed", 1+strings.Count(text[:len(text)-len(rest)], "\n"))
		}
	}
	return settings, nil
}

func sectionName(section, quoted string) string {
	if quoted == "" {
		return strings.ToLower(section)
	}
	return strings.ToLower(section) + "." + escaped.ReplaceAllString(quoted[1:len(quoted)-1], "$1")
}

func readAssignment(text string) (name, value, rest string, ok bool) {
	match := assignment.FindStringSubmatch(text)
	if match == nil {
		return "", "", "", false
	}
	name, rest = strings.ToLower(match[1]), text[len(match[0]):]
	if match[2] != "=" {
		return name, "true", rest, true
	}
	value, rest, ok = readValue(rest)
	return name, value, rest, ok
}

// readValue reads up to the end of a line or the start of a comment.
func readValue(text string) (value, rest string, ok bool) {
	var read []byte
	kept, quoted := 0, false // kept leaves out trailing space
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n' || !quoted && (c == '#' || c == ';'):
			return string(read[:kept]), text[i:], !quoted
		case !quoted && (c == ' ' || c == '\t' || c == '\r'):
			if len(read) > 0 {
				read = append(read, c)
			}
			continue
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
			meaning, known := escapes[text[i]]
			if !known {
				return "", "", false
			}
			read = append(read, meaning...)
		default:
			read = append(read, c)
		}
		kept = len(read)
	}
	return string(read[:kept]), "", !quoted
}
