package gitignore

import "strings"

type byteSet [4]uint64

func (s *byteSet) add(c byte)      { s[c/64] |= 1 << (c % 64) }
func (s *byteSet) has(c byte) bool { return s[c/64]&(1<<(c%64)) != 0 }

func (s *byteSet) invert() {
	for i := range s {
		s[i] = ^s[i]
	}
}

// addRanges adds the ranges whose first and last bytes are paired in bounds.
func (s *byteSet) addRanges(bounds string, fold bool) {
	for ; bounds != ""; bounds = bounds[2:] {
		for c := int(bounds[0]); c <= int(bounds[1]); c++ {
			s.add(byte(c))
			if fold {
				s.add(lower(byte(c)))
			}
		}
	}
}

var classes = map[string]string{
	"alnum": "09AZaz", "alpha": "AZaz", "blank": "\t\t  ", "cntrl": "\x00\x1f\x7f\x7f",
	"digit": "09", "graph": "!~", "lower": "az", "print": " ~",
	"punct": "!/:@[`{~", "space": "\t\n\r\r  ", "upper": "AZ", "xdigit": "09AFaf",
}

// readBracket reads a bracket expression whose "[" has been read.
func readBracket(pattern string, fold bool) (set byteSet, rest string, ok bool) {
	negated := strings.HasPrefix(pattern, "!") || strings.HasPrefix(pattern, "^")
	if negated {
		pattern = pattern[1:]
	}
	for first := true; first || !strings.HasPrefix(pattern, "]"); first = false {
		if pattern, ok = set.readMember(pattern, fold); !ok {
			return set, "", false
		}
	}
	if negated {
		set.invert()
	}
	return set, pattern[1:], true
}

// readMember adds one class, range or byte to the set.
func (s *byteSet) readMember(pattern string, fold bool) (rest string, ok bool) {
	if inner, ok := strings.CutPrefix(pattern, "[:"); ok {
		inner, rest, _ = strings.Cut(inner, "]")
		if name, ok := strings.CutSuffix(inner, ":"); ok {
			s.addRanges(classes[name], fold)
			return rest, classes[name] != ""
		}
	}
	low, rest, ok := readByte(pattern)
	s.add(low)
	if !strings.HasPrefix(rest, "-") || strings.HasPrefix(rest, "-]") {
		return rest, ok
	}
	high, rest, ok := readByte(rest[1:])
	s.addRanges(string([]byte{low, high}), fold)
	return rest, ok
}

func readByte(pattern string) (c byte, rest string, ok bool) {
	if pattern = strings.TrimPrefix(pattern, `\`); pattern == "" {
		return 0, "", false
	}
	return pattern[0], pattern[1:], true
}
