package vault

import "fmt"

// A Problem is one way in which a vault differs from its tree.
type Problem struct {
	Path   string `json:"path"`
	Reason Reason `json:"reason"`
	Detail string `json:"detail,omitempty"`
	// StrictOnly marks what the standard's own validator would not see. That
	// one compares names, sizes only the files that the daily cases wrote to,
	// and reads none.
	StrictOnly bool `json:"strict_only,omitempty"`
}

// A Reason is a kind of problem.
type Reason string

// The reasons.
const (
	MissingFile   Reason = "missing file"
	ExtraFile     Reason = "extra file"
	MissingFolder Reason = "missing folder"
	ExtraFolder   Reason = "extra folder"
	WrongSize     Reason = "wrong size"
	WrongContent  Reason = "wrong content"
)

func (p Problem) String() string {
	if p.Detail == "" {
		return fmt.Sprintf("%s: %q", p.Reason, p.Path)
	}
	return fmt.Sprintf("%s: %q (%s)", p.Reason, p.Path, p.Detail)
}

// A Count is a number of errors, by both rules.
type Count struct {
	Strict   int `json:"strict"`
	Standard int `json:"standard"`
}

// CountOf counts problems.
func CountOf(problems []Problem) Count {
	count := Count{Strict: len(problems)}
	for _, p := range problems {
		if !p.StrictOnly {
			count.Standard++
		}
	}
	return count
}
