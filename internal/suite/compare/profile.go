package compare

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/workflow"
	"github.com/argonbench/argonbench/internal/sys/atomicfile"
)

const (
	profilesDir = "profiles"
	// A profile's samples fall at random, so a gain must be this many standard deviations.
	leastZ = 3
	// mostFunctions bounds the list that raw.json keeps.
	mostFunctions = 10
)

// A Profile is what a CPU profile of each side says of a regressed pair.
type Profile struct {
	Pair
	// Calls is how many each side made. It is 0 if an adapter cannot take a profile.
	Calls int `json:"calls"`
	// Gains lists the functions that clearly take more time: the engine's own, and then others.
	Gains []Gain `json:"gains,omitempty"`
}

// A Gain is a function's CPU time on each side, in all the calls and with its callees.
type Gain struct {
	Function  string  `json:"function"`
	BaseMS    float64 `json:"base_ms"`
	SubjectMS float64 `json:"engine_ms"`
}

// File returns the place in the bundle of a side's profile.
func (p Profile) File(side bundle.Side) string {
	return path.Join(profilesDir, fmt.Sprintf("%s-%s.pprof", p.Metric, side))
}

// toProfile picks, for each of the engine's calls that got slower, the cell in which it did most.
func toProfile(findings []Finding) (pairs []Pair) {
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Ratio, a.Ratio) })
	for _, f := range findings {
		isCall, _ := workflow.HasWork(f.Metric)
		if isCall && f.Verdict == paired.Regressed && !slices.ContainsFunc(pairs, func(p Pair) bool { return p.Metric == f.Metric }) {
			pairs = append(pairs, f.Pair)
		}
	}
	return pairs
}

func (c *comparison) profilingStep(pair Pair) suite.Cell {
	return suite.Cell{
		ID: "profile-" + pair.Metric, Title: "profiling " + pair.Metric, Estimate: 5 * c.config.Estimate(pair.Cell),
		Measure: func(ctx context.Context) (any, error) {
			script := workflow.Script{Config: c.config.Config, Cell: pair.Cell}
			taken, err := workflow.Profile(ctx, c.run, script, pair.Metric, c.config.coin(Slot{Cell: pair.Cell}))
			p := &Profile{Pair: pair}
			if err != nil || taken == nil {
				return record{Profile: p}, err
			}
			p.Calls, p.Gains = taken.Calls, gains(taken.Base, taken.Subject)
			return record{Profile: p}, errors.Join(
				os.MkdirAll(c.run.Path(profilesDir), 0o755),
				save(taken.Base, c.run.Path(p.File(bundle.Base))),
				save(taken.Subject, c.run.Path(p.File(bundle.Subject))))
		},
	}
}

func save(p *profile.Profile, file string) error {
	for _, mapping := range p.Mapping {
		mapping.File = "adapter" // no bundle holds a path of its host
	}
	var data bytes.Buffer
	if err := p.Write(&data); err != nil {
		return err
	}
	return atomicfile.Write(file, data.Bytes())
}

// gains compares two profiles of the same number of calls, so neither is scaled.
func gains(base, subject *profile.Profile) (gains []Gain) {
	before, ms := samplesByFunction(base), stats.Milliseconds(time.Duration(subject.Period))
	for function, after := range samplesByFunction(subject) {
		if after-before[function] >= leastZ*math.Sqrt(after+before[function]) && !isHarness(function) {
			gains = append(gains, Gain{function, before[function] * ms, after * ms})
		}
	}
	rank := func(g Gain) int {
		if isEngines(g.Function) {
			return 0
		}
		return 1
	}
	slices.SortFunc(gains, func(a, b Gain) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(b.SubjectMS-b.BaseMS, a.SubjectMS-a.BaseMS), strings.Compare(a.Function, b.Function))
	})
	return gains[:min(len(gains), mostFunctions)]
}

// samplesByFunction counts, for each function, the samples in whose stack it is.
func samplesByFunction(p *profile.Profile) map[string]float64 {
	counts := map[string]float64{}
	for _, sample := range p.Sample {
		seen := map[string]bool{}
		for _, location := range sample.Location {
			for _, line := range location.Line {
				if name := line.Function.Name; !seen[name] {
					seen[name] = true
					counts[name] += float64(sample.Value[0])
				}
			}
		}
	}
	return counts
}

// isHarness reports whether a function only carries the suite's calls, and so is above every gain.
func isHarness(function string) bool {
	return strings.Contains(function, "/internal/engine/protocol.") || function == "main.main" || function == "runtime.main"
}

// isEngines tells an engine's own code from its dependencies and the runtime.
func isEngines(function string) bool {
	return slices.ContainsFunc([]string{"main.", "github.com/argon-lab/", "github.com/argonbench/"},
		func(prefix string) bool { return strings.HasPrefix(function, prefix) })
}
