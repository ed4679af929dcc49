package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/shirou/gopsutil/v4/process"
)

// Options are a Mage target's optional flags by name; nil if not given. The
// one called "flags" holds any others, as on a command line.
type Options map[string]*string

// Mage runs a command as a Mage target. If it fails, Mage exits with its code.
func Mage(options Options, argv ...string) {
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if value := options[name]; value != nil && name != "flags" {
			argv = append(argv, "-"+name+"="+*value)
		}
	}
	if line := options["flags"]; line != nil {
		words, err := splitWords(*line)
		if err != nil {
			fmt.Fprintln(os.Stderr, "argonbench: -flags:", err)
			os.Exit(2)
		}
		argv = append(argv, words...)
	}
	// Mage's handler would allow only five seconds of clean-up. Mage installs it
	// just after it has started the target, so let that happen before removing it.
	time.Sleep(100 * time.Millisecond)
	signal.Reset(os.Interrupt)
	if code := runProcess(argv, mageDied()); code != 0 {
		os.Exit(code)
	}
}

// mageDied notices the end of Mage, or of the "go tool" above it. Neither
// passes SIGTERM on to a target.
func mageDied() func() bool {
	mage := &process.Process{Pid: int32(os.Getppid())}
	above, _ := mage.Ppid()
	name, _ := (&process.Process{Pid: above}).Name()
	orphaned := parentDied()
	return func() bool {
		now, err := mage.Ppid()
		return orphaned() || name == "go" && err == nil && now != above
	}
}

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
