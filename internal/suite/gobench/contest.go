package gobench

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/compare"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/source/frozen"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite"
)

// A Contest is a comparison of Go benchmarks. It has one case, whose metrics are the benchmarks.
type Contest struct {
	Config
	Survey `json:"survey,omitzero"`

	metrics []compare.Metric // made once, since there may be thousands
}

// A Survey is what a run finds once it has built both sides.
type Survey struct {
	Benchmarks []Benchmark `json:"benchmarks"`
	// LeftOut names each benchmark that matches and cannot be judged, and says why.
	LeftOut []string `json:"left_out,omitempty"`
}

// An identity tells a benchmark from all others in its module.
type identity struct {
	// Folder is its package's, from the module's.
	Folder string `json:"folder"`
	// Function is its name as `go test` prints it, such as BenchmarkEncode/large.
	Function string `json:"function"`
}

// A Benchmark is one that both sides have, with the plan of its turns.
type Benchmark struct {
	identity
	// Span is how long a turn should measure for, and Iterations how many that takes.
	// Took is how long such a turn's whole process lasted, on the slower side.
	Span       time.Duration `json:"span_ns"`
	Iterations int           `json:"iterations"`
	Took       time.Duration `json:"turn_took_ns"`
	// Parallel is set if it calls RunParallel with a quick body. That shares out iterations in
	// batches sized by the run before, so after a run of one its goroutines would mostly contend
	// for their counter. Its turns last for Span instead, and work up to it as `go test` does.
	Parallel bool `json:"parallel,omitempty"`
	// Units lists what is sampled: ns/op, and whatever else both sides report.
	Units       []string `json:"units"`
	Allocations Count    `json:"allocations"`
	Bytes       Count    `json:"bytes"`
}

// A Count is what one iteration allocates on each side.
type Count struct {
	Base    int64 `json:"base"`
	Subject int64 `json:"engine"`
	Repeats bool  `json:"repeats"`
}

// name is what a page calls a benchmark, such as codec.Encode/large.
func (id identity) name() string {
	if id.Folder == "." {
		return id.short()
	}
	return id.Folder + "." + id.short()
}

// short leaves out "Benchmark", unless that is all of the function's name.
func (id identity) short() string {
	short := strings.TrimPrefix(id.Function, "Benchmark")
	if short == "" || short[0] == '/' {
		return id.Function
	}
	return short
}

// metricName is the benchmark's name for its time, and has any other unit after it.
func (id identity) metricName(unit string) string {
	if unit == timeUnit {
		return id.name()
	}
	return id.name() + "[" + unit + "]"
}

// flags returns those of one turn. A short one runs the benchmark twice, and the second counts:
// in the first, a new process spends much of its time on getting memory from the system.
func (b Benchmark) flags() []string {
	flags := []string{times(b.Iterations)}
	if b.Parallel {
		flags[0] = "-test.benchtime=" + b.Span.String()
	}
	if b.Took < longTurn {
		flags = append(flags, "-test.count=2")
	}
	return flags
}

// recorded lists the units that a block keeps. Its counts are only for bench.txt.
func (b Benchmark) recorded() []string { return append(slices.Clip(b.Units), bytesUnit, allocsUnit) }

// turns is how many each side takes in a block. A long turn has averaged much noise by itself.
func (b Benchmark) turns() int {
	if b.Took >= longTurn {
		return 2
	}
	return 6
}

// Cases implements compare.Contest.
func (c *Contest) Cases() []compare.Case {
	if len(c.Benchmarks) == 0 {
		return nil
	}
	return []compare.Case{{}}
}

// Metrics implements compare.Contest.
func (c *Contest) Metrics(compare.Case) []compare.Metric {
	if c.metrics == nil {
		for _, b := range c.Benchmarks {
			for _, unit := range b.Units {
				c.metrics = append(c.metrics, b.metric(unit))
			}
		}
	}
	return slices.Clip(c.metrics)
}

func (b Benchmark) metric(unit string) compare.Metric {
	m := compare.Metric{Metric: bundle.Metric{
		Name: b.metricName(unit), Title: b.metricName(unit), Unit: unit, Better: bundle.Lower, Per: "turn",
		Definition: fmt.Sprintf("The %s that %s reports, in ./%s.", unit, b.Function, b.Folder),
	}}
	m.Aliases = []string{unit, b.short() + "[" + unit + "]"}
	if strings.HasSuffix(unit, "/s") || strings.HasSuffix(unit, "/sec") {
		m.Better = bundle.Higher
	}
	if unit != timeUnit {
		m.Whole = true // it may be a constant, or 0
		return m
	}
	m.Afresh, m.Lumpy = true, true
	for _, name := range []string{b.name(), b.short(), b.Function} {
		for ; name != "."; name = path.Dir(name) { // a benchmark stands for its sub-benchmarks too
			m.Aliases = append(m.Aliases, name)
		}
	}
	m.Counts = []bundle.Count{bundle.Allocations, compare.Bytes}
	return m
}

// DefaultGate implements compare.Gater: every time, and every count that repeats.
func (c *Contest) DefaultGate() (gate []compare.Pair) {
	for _, b := range c.Benchmarks {
		gate = append(gate, compare.Pair{Metric: b.name()})
		if b.Allocations.Repeats {
			gate = append(gate, compare.Pair{Metric: b.name(), Count: bundle.Allocations})
		}
		if b.Allocations.Repeats && b.Bytes.Repeats {
			gate = append(gate, compare.Pair{Metric: b.name(), Count: compare.Bytes})
		}
	}
	return gate
}

// Words implements compare.Contest.
func (c *Contest) Words() compare.Words {
	return compare.Words{
		Subject: "change", Case: "benchmark", Facts: page.Facts{{Name: "Benchmarks", Value: fmt.Sprintf("%q, in %q", c.Bench, c.Packages)}},
		Block: fmt.Sprintf("Both sides are linked anew, each with its functions in a new order, and take turns at "+
			"each benchmark. A turn is a new process that measures for %s or more.", c.Turn),
	}
}

// Report implements compare.Reporter.
func (c *Contest) Report(r *compare.Result) (report compare.Report) {
	if edited := c.editedTests(&r.Provenance); len(edited) > 0 && r.Verdict != paired.Passed {
		report.Lead = append(report.Lead, page.Notice{
			Title: "The sides have different test files.", Text: "A benchmark may do other work than it did: " + strings.Join(page.Few(edited, 3), "; ") + ".",
		})
	}
	if len(c.LeftOut) > 0 {
		report.Lead = append(report.Lead, page.Notice{
			Title: "Not judged: " + page.Plural(len(c.LeftOut), "benchmark") + ".", Text: strings.Join(page.Few(c.LeftOut, 3), "; ") + ".",
		})
		report.Body = []page.Block{page.Heading("Not judged"), page.List(c.LeftOut)}
	}
	return report
}

// editedTests says which of the benchmarks' test files and testdata differ between the sides.
func (c *Contest) editedTests(p *bundle.Provenance) []string {
	folders := map[string]bool{}
	for _, b := range c.Benchmarks {
		folders[path.Join(p.Engine.ModuleDir, b.Folder)] = true
	}
	isOther := func(file archive.File) bool {
		above, _, inTestdata := strings.Cut("./"+file.Path, "/testdata/")
		if inTestdata {
			return !folders[path.Clean(above)]
		}
		return !strings.HasSuffix(file.Path, "_test.go") || !folders[path.Dir(file.Path)]
	}
	return frozen.Differences(slices.DeleteFunc(slices.Clone(p.Base.Manifest), isOther), slices.DeleteFunc(slices.Clone(p.Engine.Manifest), isOther))
}

// AmendOutline implements compare.Reporter.
func (c *Contest) AmendOutline(r *compare.Result, outline *suite.Outline) {
	outline.Conditions = suite.Workload(c.Config, "bench", "packages", "patience_ns", "timeout_ns")
	for _, b := range c.Benchmarks {
		for _, block := range r.Blocks {
			for _, which := range compare.Sides {
				if line := b.benchLine(r.Provenance.Engine.Module, which, block.Of(which).Samples); line.Values != nil {
					outline.Bench = append(outline.Bench, line)
				}
			}
		}
	}
}

// benchLine is one side's medians in one block, as `go test` would print them.
func (b Benchmark) benchLine(module string, which bundle.Side, block samples) benchfmt.Result {
	word := map[bundle.Side]string{bundle.Base: "base", bundle.Subject: "change"}[which]
	line := benchfmt.Result{
		Config: []benchfmt.Config{{Key: "pkg", Value: []byte(path.Join(module, b.Folder)), File: true}},
		Name:   []byte(strings.TrimPrefix(b.Function, "Benchmark") + "/side=" + word), Iters: b.Iterations,
	}
	for _, unit := range b.recorded() {
		if values := block[b.metricName(unit)]; len(values) > 0 {
			line.Values = append(line.Values, benchfmt.Value{Value: stats.Median(values), Unit: unit})
		}
	}
	return line
}
