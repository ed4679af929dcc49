package suite

import "fmt"

// Problems collects the ways in which a result disagrees with itself, for Result.Check.
type Problems []string

// Unless adds a problem if a condition does not hold, and returns the condition.
func (p *Problems) Unless(holds bool, format string, args ...any) bool {
	if !holds {
		*p = append(*p, fmt.Sprintf(format, args...))
	}
	return holds
}
