package html

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// anchors gives out the ids of one page, and counts how often each was asked for.
type anchors map[string]int

// take makes an id of a title's words, so that a link also holds for the next run's report.
// A title that comes again gets a number, after an underscore, which no title's id has.
func (a anchors) take(title string) string {
	words := strings.FieldsFunc(strings.ToLower(separator.ReplaceAllString(title, "$1")), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	id := cmp.Or(strings.Join(words, "-"), "section")
	if a[id]++; a[id] > 1 {
		return fmt.Sprintf("%s_%d", id, a[id])
	}
	return id
}

// separator finds the comma in 1,000, which is one word.
var separator = regexp.MustCompile(`(\d),\b`)
