package compare

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/atomicfile"
)

const (
	profilesDir = "profiles"
	// A profile has 100 samples for each second of CPU time. With this much, a function
	// that adds a tenth stands out from chance.
	profiledCPU = 2500 * time.Millisecond
	// profileLimit ends the profiling of calls that take little CPU time.
	profileLimit = 15 * time.Second
)

// Profiles are of the same number of calls on each side. They are of CPU time, unless Count is set.
type Profiles struct {
	Base, Subject *profile.Profile
	Calls         int
	Count         bundle.Count
	// Own reports whether a function, by its full name, is the subject's own, and
	// not that of a library, the runtime or the harness.
	Own func(function string) bool
}

// A Profile is what raw.json keeps of the profiles of a regressed pair.
type Profile struct {
	Pair
	// Calls is how many each side made. It is 0 if no profile could be taken.
	Calls int `json:"calls"`
	// Faint is set if the calls' extra time comes to too few samples for any profile of them to show.
	Faint bool `json:"faint,omitempty"`
	// Gains has one function for each cost that is new, the clearest first.
	Gains []Gain `json:"gains,omitempty"`
}

// ProfileFile returns the place in the bundle of a side's profile.
func (c Config) ProfileFile(p Profile, side bundle.Side) string {
	return path.Join(profilesDir, fmt.Sprintf("%s-%s.pprof", p.stem(), c.sideWord(side)))
}

// stem names what is profiled. A metric is profiled in only one of its sizes.
func (p Pair) stem() string { return fileName(strings.TrimSuffix(p.Metric+"-"+p.Label, "-")) }

// toProfile picks the worst few metrics that regressed, each in the case in which it did most.
// A first call, which also raises the mean, is too rare for a profile of many, and peak memory is not in one.
// A metric's allocations are profiled only if its time is not.
func toProfile(findings, allocations []Finding) (chosen []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Ratio, a.Ratio) })
	for _, f := range slices.Concat(findings, allocations) {
		taken := slices.ContainsFunc(chosen, func(g Finding) bool { return g.stem() == f.stem() })
		cold := f.Figure != Typical && slices.ContainsFunc(findings, func(g Finding) bool {
			return g.plain() == f.plain() && g.Figure == First && g.Verdict == paired.Regressed
		})
		if f.Verdict == paired.Regressed && !cold && !IsPeak(f.Metric) && !taken && len(chosen) < mostExplained {
			chosen = append(chosen, f)
		}
	}
	return chosen
}

// allocationFindings judges the gated counts that the arena can profile, from the work that has been saved.
func (m *match[R]) allocationFindings() ([]Finding, error) {
	if !m.ProfilesAllocations {
		return nil, nil
	}
	r := Result{Config: m.config}
	for _, in := range m.tally.cases {
		var saved step[R]
		if _, err := m.run.Load(suite.CellKey(m.countingStep(in).ID), &saved); err != nil {
			return nil, err
		}
		r.Work = append(r.Work, *cmp.Or(saved.Work, new(Work)))
	}
	return slices.DeleteFunc(r.countFindings(), func(f Finding) bool { return f.Count != bundle.Allocations && f.Count != Bytes }), nil
}

func (m *match[R]) profilingStep(f Finding) suite.Cell {
	return suite.Cell{
		ID: "profile-" + f.stem(), Title: "profiling " + f.Metric, Estimate: 2 * m.estimate(f.Case),
		Measure: func(ctx context.Context) (any, error) {
			p := &Profile{Pair: Pair{Case: f.Case, Metric: f.Metric, Count: f.Count}}
			taken, err := m.takeProfiles(ctx, p, f)
			if err != nil || taken == nil {
				return step[R]{Profile: p}, err
			}
			p.Calls, p.Gains = taken.Calls, taken.culprits(leastZ)
			for i := range p.Gains {
				p.Gains[i].locate(&m.run.Provenance, taken.Own)
			}
			if err := save(taken.Base, m.run.Path(m.config.ProfileFile(*p, bundle.Base))); err != nil {
				return nil, err
			}
			return step[R]{Profile: p}, save(taken.Subject, m.run.Path(m.config.ProfileFile(*p, bundle.Subject)))
		},
	}
}

// extraTime is how much longer a call takes, in nanoseconds. It is 0 for a metric that is no time.
func (m *match[R]) extraTime(f Finding) float64 {
	base, subject := (&Result{Config: m.config, Blocks: m.tally.blocks}).Figures(f)
	return (subject - base) * nanoseconds[m.config.metric(f.Pair).Unit]
}

// takeProfiles goes on until one of the subject's own functions stands out beyond doubt, or until there are
// enough samples. It gives up as soon as it is plain that the extra time will not come to enough.
func (m *match[R]) takeProfiles(ctx context.Context, p *Profile, f Finding) (all *Profiles, err error) {
	turns := m.turns(Slot{Case: p.Case})
	if p.Count != "" {
		return m.Profile(ctx, p.Pair, turns) // allocations repeat, so more would show nothing new
	}
	extra := m.extraTime(f)
	for began := time.Now(); time.Since(began) < profileLimit && !p.Faint; {
		more, err := m.Profile(ctx, p.Pair, turns)
		if err != nil || more == nil {
			return nil, err
		}
		if err := more.add(all); err != nil {
			return nil, err
		}
		all = more
		sure := all.culprits(sureZ)
		if len(sure) > 0 && all.Own(sure[0].Function) || cpuTime(all.Subject) >= profiledCPU {
			break
		}
		callsInAll := float64(all.Calls) * profileLimit.Seconds() / time.Since(began).Seconds()
		p.Faint = extra > 0 && callsInAll*extra/float64(all.Subject.Period) < sureZ*sureZ
	}
	return all, nil
}

// add merges earlier profiles, if there are any, into p.
func (p *Profiles) add(earlier *Profiles) (err error) {
	if earlier == nil {
		return nil
	}
	p.Calls += earlier.Calls
	p.Base, err = profile.Merge([]*profile.Profile{earlier.Base, p.Base})
	if err != nil {
		return err
	}
	p.Subject, err = profile.Merge([]*profile.Profile{earlier.Subject, p.Subject})
	return err
}

func cpuTime(p *profile.Profile) (total time.Duration) {
	for _, sample := range p.Sample {
		total += time.Duration(sample.Value[0] * p.Period)
	}
	return total
}

func save(p *profile.Profile, file string) error {
	for _, mapping := range p.Mapping {
		mapping.File = "subject" // no bundle holds a path of its host
	}
	var data bytes.Buffer
	if err := p.Write(&data); err != nil {
		return err
	}
	if err := os.MkdirAll(path.Dir(file), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(file, data.Bytes())
}
