package cli

import (
	"cmp"
	"flag"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/argonbench/argonbench/internal/compare"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/gobench"
)

func goBenchContest() contest {
	return contest{
		kind: gobench.Kind, selectedBy: []string{"bench", "packages"}, subject: "a Go benchmark", checkout: ".",
		examples: map[string][]string{
			"compare": {"compare -bench . -base main", "compare -bench Encode/large -packages ./codec -base v1.4.0 -ref v1.5.0"},
			"bisect":  {"bisect -bench Encode/large -good v1.4.0 -bad main", "bisect -bench Decode -good v1.4.0 -bad main -metric Decode:allocations"},
			"history": {"history -bench Encode -refs 'v1.*' -results releases"},
		},
		declare: func(flags *flag.FlagSet, options *compare.Options) compare.Contest {
			options.OnlyGated = true // a turn brings its other units along
			options.MaxBlocks = 500  // a block of the last few benchmarks is short, and a tight loop needs many
			c := &gobench.Contest{Config: gobench.Default()}
			c.Flags(flags)
			return c
		},
		settle: settleGoBench,
	}
}

var countsByUnit = map[string]string{"allocs/op": "allocations", "b/op": "bytes"}

// withCountNames lets a gate name the two counts as `go test` prints them, of one benchmark or of all.
func withCountNames(gate string) string {
	entries := strings.Split(gate, ",")
	for i, entry := range entries {
		unitAt := strings.LastIndex(entry, ":") + 1
		if count, found := countsByUnit[strings.ToLower(strings.TrimSpace(entry[unitAt:]))]; found {
			entries[i] = cmp.Or(entry[:unitAt], "all:") + count
		}
	}
	return strings.Join(entries, ",")
}

func settleGoBench(flags *flag.FlagSet, asked compare.Contest) (hasSides bool, err error) {
	for _, name := range []string{"engine", "base-engine"} {
		if f := flags.Lookup(name); f != nil && f.Value.String() == suite.BuiltIn {
			return false, usagef("-bench needs the path of a checkout as -%s", name)
		}
	}
	gate := cmp.Or(flags.Lookup("gate"), flags.Lookup("metric")).Value
	_ = gate.Set(withCountNames(gate.String())) // a string takes any value
	dir, err := filepath.Abs(cmp.Or(flags.Lookup("engine").Value.String(), "."))
	c := asked.(*gobench.Contest)
	c.Packages = fromModule(dir, c.Patterns())
	return false, err
}

// fromModule rewrites package patterns that were typed in dir, to mean the same in the folder of dir's module.
func fromModule(dir string, patterns []string) string {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	below := ""
	for ; !has("go.mod") && !has(".git") && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		below = path.Join(filepath.Base(dir), below)
	}
	for i, pattern := range patterns {
		if strings.HasPrefix(pattern, ".") && below != "" && has("go.mod") {
			patterns[i] = "./" + path.Join(below, pattern)
		}
	}
	return strings.Join(patterns, ",")
}
