package calibrate

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/compare"
	"github.com/argonbench/argonbench/internal/dev/calibrate/jobs"
	"github.com/argonbench/argonbench/internal/source/gobuild"
	"github.com/argonbench/argonbench/internal/stats/paired"
)

//go:embed jobs/jobs.go
var jobsSource string

const jobsTest = `package jobs

import "testing"

func BenchmarkJob(b *testing.B) {
	for name, job := range All {
		slowed := name == Slowed
		b.Run(name, func(b *testing.B) {
			for range b.N {
				Run(job, slowed)
			}
		})
	}
}
`

// jobsChange names the job that is slowed, if any. Its import and its function move all other code.
const jobsChange = `package jobs

import _ %q

var Slowed = %q

func unrelated(n int) int { return n*%d + len(text) }

func init() { Kept = unrelated(Kept) }
`

const (
	goSame      = "Go benchmarks: no harmless change regresses, and 95% of the benchmarks pass"
	goPlanted   = "Go benchmarks: 10% more work in one is found in it alone, with its function, 9 times in 10"
	goBenchstat = "both of those beside benchstat, in at most half its time"
)

var goTrials = []trial{
	{"go-same", goSame, 10, goTrial{harmless: 1, jobs: len(jobs.All)}.run},
	{"go-planted", goPlanted, 10, goTrial{slowed: 1, jobs: len(jobs.All)}.run},
	{"go-race", goBenchstat + ", on 4 benchmarks", 2, goTrial{harmless: 1, slowed: 1, jobs: 4, benchstat: true}.run},
}

// longTrials run only if they are named. Benchstat takes eleven minutes for each change.
var longTrials = []trial{
	{"go-benchstat", goBenchstat, 10, goTrial{harmless: 1, slowed: 1, jobs: len(jobs.All), benchstat: true}.run},
}

// A goTrial is some changes to the jobs, each judged by compare -bench, and perhaps by benchstat too.
type goTrial struct {
	// Each run is so many harmless changes, and so many that slow one job.
	harmless, slowed int
	// jobs is how many of the benchmarks are run.
	jobs      int
	benchstat bool
}

// A score sums up one tool's answers.
type score struct {
	alarms, passed, judged int // of the harmless changes: those blamed; their benchmarks that passed, of all
	found, named           int // of the slowed ones: those blamed on the right benchmark alone; with the function too
	took                   time.Duration
}

// An answer is what a tool said of one change.
type answer struct {
	slower []string // the jobs that it blamed
	passed int
	named  bool
	took   time.Duration
}

func (s *score) add(a answer, slowed string, benchmarks int) {
	s.took += a.took
	if slowed == "" {
		s.passed, s.judged = s.passed+a.passed, s.judged+benchmarks
		if len(a.slower) > 0 {
			s.alarms++
		}
	} else if slices.Equal(a.slower, []string{slowed}) {
		s.found++
		if a.named {
			s.named++
		}
	}
}

func (t goTrial) describe(s score) string {
	return fmt.Sprintf("%d of %d harmless changes were blamed, and %d of their %d benchmarks passed; %d of %d slowdowns were found alone; %.0f s each",
		s.alarms, t.harmless, s.passed, s.judged, s.found, t.slowed, s.took.Seconds()/float64(t.harmless+t.slowed))
}

func (t goTrial) run(s *session, ctx context.Context, runs int) (outcome, error) { //nolint:revive // as the trials that are methods of the session
	t.harmless, t.slowed = runs*t.harmless, runs*t.slowed
	dir, err := os.MkdirTemp("", "argonbench-jobs-")
	if err != nil {
		return outcome{}, err
	}
	defer os.RemoveAll(dir)
	project := filepath.Join(dir, "project")
	if err := commitJobs(ctx, project, 0, ""); err != nil {
		return outcome{}, err
	}
	names := slices.Sorted(maps.Keys(jobs.All))[:t.jobs]
	pattern := "Job/^(" + strings.Join(names, "|") + ")$"
	var ours, theirs score
	for n := 1; n <= t.harmless+t.slowed; n++ {
		slowed := ""
		if n > t.harmless {
			slowed = names[n*7%len(names)] // a stride that spreads them over the jobs
		}
		if err := commitJobs(ctx, project, n, slowed); err != nil {
			return outcome{}, err
		}
		name := fmt.Sprintf("go-%d-%d-%d-%d", t.harmless, t.slowed, t.jobs, n)
		a, err := s.askCompare(ctx, name, project, pattern, n)
		if err != nil {
			return outcome{}, err
		}
		ours.add(a, slowed, t.jobs)
		fmt.Fprintf(s.out, "%s, slowed %q: compare blames %v, passes %d, in %.0f s\n", name, slowed, a.slower, a.passed, a.took.Seconds())
		if !t.benchstat {
			continue
		}
		if a, err = s.askBenchstat(ctx, name, project, pattern, n); err != nil {
			return outcome{}, err
		}
		theirs.add(a, slowed, t.jobs)
		fmt.Fprintf(s.out, "%s, slowed %q: benchstat blames %v, passes %d, in %.0f s\n", name, slowed, a.slower, a.passed, a.took.Seconds())
	}
	return t.judge(ours, theirs), nil
}

func (t goTrial) judge(ours, theirs score) outcome {
	o := outcome{
		text: fmt.Sprintf("%s; %d with the function", t.describe(ours), ours.named),
		met:  ours.alarms == 0 && 100*ours.passed >= 95*ours.judged && 10*ours.named >= 9*t.slowed,
	}
	if t.benchstat {
		ratio := ours.took.Seconds() / theirs.took.Seconds()
		o.text += fmt.Sprintf(". By benchstat: %s. Our time is %.2f of its", t.describe(theirs), ratio)
		o.met = o.met && ratio <= 0.5
	}
	return o
}

// commitJobs commits the nth revision of the project. The first, numbered 0, is the base of all others.
func commitJobs(ctx context.Context, dir string, n int, slowed string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, content := range map[string]string{
		"go.mod": "module example.com/jobs\n\ngo 1.24\n", "jobs.go": jobsSource, "jobs_test.go": jobsTest,
		"change.go": fmt.Sprintf(jobsChange, unused[n%len(unused)], slowed, n+3),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	for _, args := range [][]string{{"init", "--quiet"}, {"add", "--all"}, {"commit", "--quiet", "--message", fmt.Sprint("Revision ", n)}} {
		if _, err := git(ctx, dir, args...); err != nil {
			return err
		}
	}
	return nil
}

// askCompare may find a slowdown by its allocations, and not by its time.
func (s *session) askCompare(ctx context.Context, name, project, pattern string, n int) (a answer, err error) {
	result, took, err := command[struct {
		Findings []compare.Finding
		Profiles []compare.Profile
	}](ctx, s, name, "raw.json", "compare", "-engine", project, "-bench", pattern, "-base", fmt.Sprint("HEAD~", n))
	blamed, failed := map[string]bool{}, map[string]bool{}
	for _, f := range result.Findings {
		if f.Verdict == paired.Regressed {
			blamed[strings.TrimPrefix(f.Metric, "Job/")] = true
		}
		if f.Verdict != "" && f.Verdict != paired.Passed {
			failed[f.Metric] = true
		}
	}
	for _, f := range result.Findings {
		if f.Count == "" && f.Figure == compare.Typical && !failed[f.Metric] {
			a.passed++
		}
	}
	a.slower = slices.Sorted(maps.Keys(blamed))
	a.named = slices.ContainsFunc(result.Profiles, func(p compare.Profile) bool {
		return len(p.Gains) > 0 && strings.HasSuffix(p.Gains[0].Function, ".onceMore")
	})
	a.took = took
	return a, err
}

var benchstatRow = regexp.MustCompile(`(?m)^Job/(\w+)\S* .* (~|[+-][\d.]+%) \(p=`)

// askBenchstat follows benchstat's own advice: each side is built once, and run ten times for a second, in turns.
func (s *session) askBenchstat(ctx context.Context, name, project, pattern string, n int) (a answer, err error) {
	scratch, began := filepath.Dir(project), time.Now()
	base := filepath.Join(scratch, fmt.Sprint("base-", n))
	if _, err := git(ctx, project, "worktree", "add", "--quiet", "--detach", base, fmt.Sprint("HEAD~", n)); err != nil {
		return a, err
	}
	trees, outputs := []string{base, project}, make([][]byte, 2)
	for _, tree := range trees {
		if err := (gobuild.Go{Dir: tree, Temp: scratch}).BuildTest(ctx, ".", tree+".test", 0); err != nil {
			return a, err
		}
	}
	for range 10 {
		for side, tree := range trees {
			output, err := exec.CommandContext(ctx, tree+".test", "-test.run=^$", "-test.bench="+pattern).Output()
			if err != nil {
				return a, err
			}
			outputs[side] = append(outputs[side], output...)
		}
	}
	a.took = time.Since(began)
	benchstat := exec.CommandContext(ctx, "go", "run", "golang.org/x/perf/cmd/benchstat")
	for side, suffix := range []string{"-old.txt", "-new.txt"} {
		file := filepath.Join(s.results, name+suffix)
		if err := os.WriteFile(file, outputs[side], 0o644); err != nil {
			return a, err
		}
		benchstat.Args = append(benchstat.Args, file)
	}
	table, err := benchstat.Output()
	if err != nil {
		return a, fmt.Errorf("benchstat: %w", err)
	}
	a.slower, a.passed = readBenchstat(string(table))
	return a, nil
}

// readBenchstat takes a benchmark to have passed unless it is called slower.
func readBenchstat(table string) (slower []string, passed int) {
	for _, row := range benchstatRow.FindAllStringSubmatch(table, -1) {
		if strings.HasPrefix(row[2], "+") {
			slower = append(slower, row[1])
		} else {
			passed++
		}
	}
	slices.Sort(slower)
	return slower, passed
}
