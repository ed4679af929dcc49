package compare

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite/workflow"
	"github.com/argonbench/argonbench/internal/sys/host"
)

func twoCells() Config {
	c := Default()
	c.Depths = workflow.List{1, 4}
	return c
}

func TestGate(t *testing.T) {
	for list, want := range map[string]int{
		"": 14, "all": 28, "all@1000-1-4": 14, "metadata_fork_ms": 2, "Metadata_Fork @ 1000-1-4": 1, "import,import_ms@1000-1-1": 2,
		"fork": 0, "import,": 0, "import@1000-1-2": 0, "import@": 0,
	} {
		c := twoCells()
		err := c.SetGate(list)
		if len(c.Gate) != want || (err == nil) != (want > 0) || (c.Validate() == nil) != (want > 0) || (c.GateWarning() != "") != (want > 14) {
			t.Errorf("-gate %q gives %d pairs and %v, want %d", list, len(c.Gate), err, want)
		}
	}
}

func TestValidate(t *testing.T) {
	for want, spoil := range map[string]func(*Config){
		"-blocks":          func(c *Config) { c.Blocks = 1 },
		"-regress-percent": func(c *Config) { c.RegressPercent = math.NaN() },
		"-pass-percent":    func(c *Config) { c.PassPercent = math.Inf(1) },
		"never be decided": func(c *Config) { c.RegressPercent = 20 },
		"repeats":          func(c *Config) { c.Gate[0] = c.Gate[1] },
		"nothing":          func(c *Config) { c.Gate = nil },
	} {
		c := Default()
		_ = c.SetGate("") // TestGate covers it
		spoil(&c)
		if err := c.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// judged makes a result of medians alone. The engine's forks in the second cell
// take fork(block) times as long as the base's; the host drifts, and all else ties.
func judged(t *testing.T, blocks int, gate string, fork func(block int) float64) *Result {
	t.Helper()
	r := &Result{Config: twoCells()}
	r.Config.Blocks = blocks
	if err := r.Config.SetGate(gate); err != nil {
		t.Fatal(err)
	}
	for _, slot := range r.Config.schedule() {
		block, drift := Block{Slot: slot}, float64(slot.Number)
		for _, side := range sides {
			block.trial(side).Summaries = map[string]stats.Summary{}
			for _, metric := range metricNames() {
				block.trial(side).Summaries[metric] = stats.Summary{P50: drift}
			}
		}
		if slot.Cell.Depth == 4 {
			block.Subject.Summaries[workflow.Fork] = stats.Summary{P50: drift * fork(slot.Number)}
		}
		r.Blocks = append(r.Blocks, block)
	}
	r.Findings, r.Verdict = r.judge()
	return r
}

func TestVerdictsAndExitCodes(t *testing.T) {
	slow := func(int) float64 { return 1.2 }
	erratic := func(block int) float64 { return []float64{0.8, 1.25}[block%2] }
	for says, c := range map[string]struct {
		result  *Result
		verdict paired.Verdict
		code    int
	}{
		"metadata_fork_ms (1,000 documents, 1 worker, depth 4) by 20.0%": {judged(t, 10, "all", slow), paired.Regressed, 3},
		"No gated metric regressed":                                      {judged(t, 10, "", slow), paired.Passed, 0},
		"about -blocks 26":                                               {judged(t, 10, "all", erratic), paired.Inconclusive, 4},
		"not a pass":                                                     {judged(t, 9, "", slow), paired.NoVerdict, 4},
	} {
		text := page.Text([]page.Block{c.result.verdict()})
		if code := c.result.Outline().ExitCode; c.result.Verdict != c.verdict || code != c.code || !strings.Contains(text, says) {
			t.Errorf("want %s and %q, got exit code %d and: %s", c.verdict, says, code, text)
		}
	}
}

// lead is the top of the report of a regression between two engines.
func lead(t *testing.T, engine, base string) []page.Block {
	t.Helper()
	r := judged(t, 10, "all", func(int) float64 { return 1.2 })
	r.Provenance.Engine = &bundle.Engine{Name: engine, Source: bundle.Source{GitHead: "abc", ReleaseTag: "v9", Dirty: true}}
	r.Provenance.Base = &bundle.Engine{Name: base}
	for i := range r.Blocks {
		for _, side := range sides {
			trial := r.Blocks[i].trial(side)
			trial.Noise, trial.Environment = new(host.Noise), &r.Environment
		}
	}
	return r.Document().Lead
}

func TestTheBaselineIsCalledNotArgonFirst(t *testing.T) {
	for want, names := range map[string][2]string{
		"Both sides are the baseline engine, not Argon.":             {bundle.Baseline, bundle.Baseline},
		"The side that is judged is the baseline engine, not Argon.": {bundle.Baseline, bundle.Argon},
		"The base is the baseline engine, not Argon.":                {bundle.Argon, bundle.Baseline},
		"Regressed.": {bundle.Argon, bundle.Argon},
	} {
		if text := page.Text(lead(t, names[0], names[1])); !strings.HasPrefix(text, want) || strings.Contains(text, "v9") {
			t.Errorf("want %q first, and no release named:\n%s", want, text)
		}
	}
}

func TestTheVerdictAndTheSidesAreVerified(t *testing.T) {
	blocks := lead(t, bundle.Argon, bundle.Argon)
	summary := string(page.Document{Lead: blocks}.Markdown())
	problems := func(text string) []string {
		return page.CompareFigures(page.FigureTables(blocks), page.MarkdownTables([]byte(text)))
	}
	if found := problems(summary); len(found) > 0 {
		t.Fatal(found)
	}
	for before, after := range map[string]string{"| Verdict | regressed |": "| Verdict | passed |", " with uncommitted changes": ""} {
		if len(problems(strings.Replace(summary, before, after, 1))) == 0 {
			t.Errorf("a change of %q goes unnoticed", before)
		}
	}
}

func TestDifferences(t *testing.T) {
	const whole = `{"config": {"sizes": "1000", "timeout_ns": 1},
		"provenance": {"suite": {"executable_source_sha256": "ab"}, "build": {"go_version": "go1"}},
		"environment": {"go": "go1", "machdep.cpu.brand_string": "chip", "logical_cpus": 2, "mode": "host", "mongodb_version": "7",
			"replica_member_count": 1, "private_deployment": true, "write_concern": "majority", "majority_journal_default": true,
			"authentication": false, "tls": false}}`
	with := func(before, after string) []byte { return []byte(strings.Replace(whole, before, after, 1)) }
	for _, c := range []struct {
		a, b []byte
		want []Difference
	}{
		{[]byte(whole), with(`"timeout_ns": 1`, `"timeout_ns": 2`), nil},
		{[]byte(whole), with(`"1000"`, `"50"`), []Difference{{"Workload: sizes", "1000", "50"}}},
		{[]byte(whole), with(`"host"`, `"container"`), []Difference{{"Host or container", "host", "container"}}},
		{[]byte(whole), with(`, "tls": false`, ""), []Difference{{"TLS", "false", Unknown}}},
		{with(`"chip"`, `""`), with(`"chip"`, "null"), []Difference{{"CPU model", Unknown, Unknown}}},
	} {
		if got := Differences(c.a, c.b); !reflect.DeepEqual(got, c.want) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
	if got := Differences([]byte("{}"), []byte("{}")); !slices.Contains(got, Difference{"Suite hash", Unknown, Unknown}) {
		t.Errorf("two bundles that record nothing differ only in %v", got)
	}
}
