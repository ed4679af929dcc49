package launch

import (
	"errors"
	"strings"
	"unicode"
)

// splitWords splits at spaces outside quotes. It expands nothing.
func splitWords(line string) ([]string, error) {
	var words []string
	var quote rune
	inWord := false
	for _, r := range line {
		if quote == 0 && unicode.IsSpace(r) {
			inWord = false
			continue
		}
		if !inWord {
			words, inWord = append(words, ""), true
		}
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && strings.ContainsRune(`"'`, r):
			quote = r
		default:
			words[len(words)-1] += string(r)
		}
	}
	if quote != 0 {
		return nil, errors.New("a quote is not closed")
	}
	return words, nil
}
