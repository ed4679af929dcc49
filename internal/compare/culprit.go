package compare

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/stats"
)

const (
	// A profile's samples fall at random, so a gain must be leastZ standard deviations. To end
	// the profiling early it must be sureZ, since it has then had several chances.
	leastZ, sureZ = 3, 4
	// A callee holds its caller's gain if it stands out nearly as clearly.
	nearly = 0.85
)

// A Gain is a function's CPU time on each side, in all the calls and with its callees.
// In a profile of allocations both times are 0.
type Gain struct {
	Function  string  `json:"function"`
	BaseMS    float64 `json:"base_ms"`
	SubjectMS float64 `json:"engine_ms"`
	// File and Line are where the function begins. For one of the subject's own, File is a path in its source.
	File string `json:"file,omitempty"`
	Line int64  `json:"line,omitempty"`
	// Touched says whether that file differs from the base's. It is nil for a function that is not the subject's own.
	Touched *bool `json:"touched,omitempty"`
}

// A cost is the samples in whose stack one function is.
type cost struct {
	function *profile.Function
	samples  float64
	// depths sums, over those samples, how many frames lie above the function.
	depths float64
}

// culprits names one function for each new cost: the deepest of the subject's own that holds it. Its
// samples are then set aside, so that neither its callers nor its callees are named for the same cost.
// If none of its own stands out, as when the garbage collector works more, one other function is named.
func (p *Profiles) culprits(threshold float64) (gains []Gain) {
	ms, named := stats.Milliseconds(time.Duration(p.Subject.Period)), map[string]bool{}
	if p.Count != "" {
		ms = 0
	}
	for len(gains) < mostCauses {
		before, after := p.costs(p.Base, named), p.costs(p.Subject, named)
		name := deepestGain(before, after, threshold, p.Own)
		own := name != ""
		if !own && len(gains) == 0 {
			name = deepestGain(before, after, threshold, func(string) bool { return true })
		}
		if name == "" {
			break
		}
		named[name] = true
		gains = append(gains, Gain{
			Function: name, BaseMS: before[name].samples * ms, SubjectMS: after[name].samples * ms,
			File: after[name].function.Filename, Line: after[name].function.StartLine,
		})
		if !own {
			break
		}
	}
	return gains
}

// costs leaves out the samples that have passed through a function that is named already.
func (p *Profiles) costs(side *profile.Profile, named map[string]bool) map[string]cost {
	all, column := map[string]cost{}, 0
	if p.Count == Bytes {
		column = 1 // a profile of allocations has their number first, and then their size
	}
	for _, sample := range side.Sample {
		var stack []*profile.Function // from the leaf up
		for _, location := range sample.Location {
			for _, line := range location.Line {
				stack = append(stack, line.Function)
			}
		}
		if slices.ContainsFunc(stack, func(f *profile.Function) bool { return named[f.Name] }) {
			continue
		}
		seen, n := map[string]bool{}, float64(sample.Value[column])
		for i, function := range stack {
			if c := all[function.Name]; !seen[function.Name] {
				seen[function.Name] = true
				all[function.Name] = cost{function, c.samples + n, c.depths + n*float64(len(stack)-i)}
			}
		}
	}
	return all
}

// deepestGain returns, of the eligible functions that stand out most clearly, the one that is deepest in the stack.
// The two profiles are of the same number of calls, so neither is scaled.
func deepestGain(before, after map[string]cost, threshold float64, eligible func(string) bool) string {
	z, clearest := map[string]float64{}, 0.0
	for name, now := range after {
		if eligible(name) {
			z[name] = (now.samples - before[name].samples) / math.Sqrt(now.samples+before[name].samples)
			clearest = max(clearest, z[name])
		}
	}
	candidates := slices.DeleteFunc(slices.Sorted(maps.Keys(z)), func(name string) bool { return z[name] < nearly*clearest })
	if clearest < threshold {
		return ""
	}
	depth := func(name string) float64 { return after[name].depths / after[name].samples }
	return slices.MaxFunc(candidates, func(a, b string) int { return cmp.Compare(depth(a), depth(b)) })
}

// locate turns the file that the compiler recorded into a path of the subject's source, and says whether it changed.
func (g *Gain) locate(p *bundle.Provenance, own func(string) bool) {
	recorded := g.File
	g.File = path.Base(recorded) // no bundle holds a path of its host
	if !own(g.Function) || p.Engine == nil || p.Base == nil {
		return
	}
	var found archive.File
	longest := 0
	for _, file := range p.Engine.Manifest {
		inModule := strings.TrimPrefix(file.Path, p.Engine.ModuleDir+"/")
		if strings.HasSuffix(recorded, "/"+inModule) && len(inModule) > longest {
			found, longest = file, len(inModule)
		}
	}
	if longest > 0 {
		g.File, g.Touched = found.Path, new(!slices.Contains(p.Base.Manifest, found))
	}
}

// shortName leaves out the folders of a function's package. Its type arguments may have slashes of their own.
func shortName(function string) string {
	name, _, _ := strings.Cut(function, "[")
	return function[strings.LastIndexByte(name, '/')+1:]
}
