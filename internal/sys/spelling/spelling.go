// Package spelling helps a user who has mistyped a name.
package spelling

import (
	"fmt"
	"slices"
	"strings"
)

// listed is the most names that a message lists.
const listed = 12

// Unknown quotes a word that is none of the names, and says which of them is nearest.
// There must be one at least.
func Unknown(word string, names []string) string {
	word = fmt.Sprintf("%.100s", word)
	nearest := slices.MinFunc(names, func(a, b string) int { return distance(word, a) - distance(word, b) })
	if len(names) > listed {
		return fmt.Sprintf("%q; the nearest is %s", word, nearest)
	}
	return fmt.Sprintf("%q; the nearest is %s, of %s", word, nearest, strings.Join(names, ", "))
}

// distance counts the letters that are not in the longest sequence that two words have in
// common. So an abbreviation is nearer to its name than to some other short word.
func distance(a, b string) int {
	common := make([]int, len(b)+1)
	for i := range len(a) {
		diagonal := 0
		for j := range len(b) {
			longest := max(common[j], common[j+1])
			if a[i] == b[j] {
				longest = diagonal + 1
			}
			diagonal, common[j+1] = common[j+1], longest
		}
	}
	shared := common[len(b)]
	// A letter that was typed and is not in the name counts for more than one that was left out.
	return 4*(len(a)-shared) + len(b) - shared
}
