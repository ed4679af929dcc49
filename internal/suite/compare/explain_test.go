package compare

import (
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats/paired"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

func find(plan string, count, documents int64) bundle.Command {
	return bundle.Command{Name: "find", Collection: "log", Filter: "branch", Plan: plan, Count: count, Documents: documents}
}

// counted judges forks that tie in time, and that send these commands on each side.
func counted(t *testing.T, gate string, logged bool, base, subject bundle.Command) *Result {
	t.Helper()
	r := judged(t, Default(), gate, same)
	cell := r.Config.Matrix()[0]
	work := func(c bundle.Command) []bundle.Work {
		return []bundle.Work{{Case: cell.Case(), Metric: workflow.Fork, Logged: logged, Commands: []bundle.Command{c}}}
	}
	r.Work = []Work{{cell, work(base), work(subject)}}
	r.Findings, r.Verdict = r.judge()
	return r
}

func TestCountsAreJudgedAndExplained(t *testing.T) {
	const index = "IXSCAN { branch: 1 }"
	for _, c := range []struct {
		gate          string
		base, subject bundle.Command
		verdict       paired.Verdict
		says          string
	}{
		{"metadata_fork", find(index, 1, 1), find("COLLSCAN", 1, 101), paired.Regressed, "is now a collection scan"},
		{"metadata_fork", find(index, 1, 1), find("COLLSCAN", 1, 100), paired.Passed, "Passed."},
		{"metadata_fork", find(index, 1, 500), find(index, 1, 999), paired.Passed, "Passed."},
		{"metadata_fork", find(index, 1, 1), find(index, 2, 2), paired.Passed, "Passed."},
		{"metadata_fork:commands", find(index, 1, 1), find(index, 2, 2), paired.Regressed, "find log {branch} is sent 2 times, against 1"},
		{"metadata_fork:documents", find(index, 1, 0), find(index, 1, 1), paired.Regressed, "by 1 (from 0 to 1)"},
		{"metadata_fork:documents", find(index, 1, 100), find(index, 1, 102), paired.Passed, "No time was judged"},
		{"metadata_fork:documents", find(index, 1, 100), find(index, 1, 103), paired.Regressed, "examines 103 documents"},
		{"metadata_fork:allocations", find(index, 1, 1), find(index, 1, 1), paired.NoVerdict, "could not be taken"},
	} {
		r := counted(t, c.gate, true, c.base, c.subject)
		if text := page.Text(r.Document().Lead); r.Verdict != c.verdict || !strings.Contains(text, c.says) {
			t.Errorf("-gate %s, %v against %v: want %s and %q, got:\n%s", c.gate, c.subject, c.base, c.verdict, c.says, text)
		}
		if onlyCounts := strings.Contains(c.gate, ":"); onlyCounts != (len(r.Blocks) == 0) {
			t.Errorf("-gate %s took %d blocks", c.gate, len(r.Blocks))
		}
	}
	if r := counted(t, "metadata_fork:commands", false, bundle.Command{}, bundle.Command{}); r.Verdict != paired.NoVerdict {
		t.Errorf("commands that were not counted give %s", r.Verdict)
	}
}

func TestAnUnexplainedSlowdownIsCalledThat(t *testing.T) {
	r := judged(t, twoCells(), "all", slow)
	r.Provenance.Commits = []bundle.Commit{{Hash: "0123456789ab", Subject: "Sleep on it"}}
	text := page.Text(r.Document().Lead)
	if !strings.Contains(text, "Nothing explains the time") || !strings.Contains(text, "0123456789ab Sleep on it") {
		t.Error(text)
	}
}

// sampled makes a profile from stacks, written from the caller down, and their numbers of samples.
func sampled(stacks map[string]int64) *profile.Profile {
	p := &profile.Profile{Period: int64(10 * time.Millisecond)}
	for stack, samples := range stacks {
		location := new(profile.Location)
		for name := range strings.FieldsSeq(stack) {
			location.Line = append(location.Line, profile.Line{Function: &profile.Function{Name: name}})
		}
		p.Sample = append(p.Sample, &profile.Sample{Location: []*profile.Location{location}, Value: []int64{samples}})
	}
	return p
}

func TestGainsNameTheEnginesOwnFunctionsFirstAndLeaveOutChance(t *testing.T) {
	got := gains(
		sampled(map[string]int64{"main.main main.fork": 500, "runtime.gc": 100, "main.main main.read": 100}),
		sampled(map[string]int64{
			"main.main main.fork": 500, "runtime.gc": 400, "main.main main.read": 125,
			"main.main main.fork main.audit main.audit": 40,
		}))
	want := []Gain{{"main.audit", 0, 400}, {"runtime.gc", 1000, 4000}}
	if len(got) != len(want) || got[0] != want[0] || got[1] != want[1] {
		t.Errorf("got %v, want %v", got, want)
	}
}
