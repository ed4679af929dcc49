package search

import (
	"fmt"
	"time"
)

// Longest is the most time that any part of a search may be given.
const Longest = 7 * 24 * time.Hour

// Options are what a user may ask of a search, whatever its subject.
type Options struct {
	Seed uint64 `json:"seed,omitempty"`
	// Duration is the time after which no further program is begun.
	Duration time.Duration `json:"duration_ns,omitempty"`
	// Shrink is the time that may go on cutting down the steps of each miss.
	Shrink time.Duration `json:"shrink_ns"`
	// Replay is the text of a program to run, in place of all others.
	Replay string `json:"replay,omitempty"`
}

// Validate names the first flag whose value cannot be run. parse reads a program.
func Validate[Program any](o Options, parse func(string) (Program, error)) error {
	switch {
	case o.Shrink < 0 || o.Shrink > Longest:
		return fmt.Errorf("-shrink must be from 0 to %s", Longest)
	case o.Replay != "":
		if _, err := parse(o.Replay); err != nil {
			return fmt.Errorf("-replay: %w", err)
		}
	case o.Duration <= 0 || o.Duration > Longest:
		return fmt.Errorf("-duration must be above 0 and at most %s", Longest)
	}
	return nil
}

// Title names the programs that are tried, for the line of progress.
func (o Options) Title() string {
	if o.Replay != "" {
		return "the steps to replay"
	}
	return fmt.Sprint("programs of seed ", o.Seed)
}
