package gobench_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/argonbench/argonbench/internal/cli"
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/suite/gobench"
)

const work = `package odd

var kept []byte

func Work(rounds int) (sum int) {
	sum = stir(rounds) // PLANT
	return sum
}

//go:noinline
func stir(rounds int) (sum int) {
	for i := range rounds {
		sum = sum*31 + i
	}
	return sum
}

//go:noinline
func checkAgain() (sum int) {
	for i := range 5000 {
		sum = sum*31 + i
	}
	return sum
}
`

const plain = `package odd

import (
	"testing"
	"time"
)

var sleep = time.Sleep

func BenchmarkWork(b *testing.B) {
	for b.Loop() {
		Work(100) // PLANT
	}
}
`

// project returns a repository with one commit, whose package has these benchmarks.
func project(t *testing.T, benchmarks string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it links and runs test binaries")
	}
	dir := t.TempDir()
	testkit.Write(t, dir, "go.mod", "module example.com/project.v2\n\ngo 1.24\n")
	testkit.Write(t, dir, "odd/work.go", work)
	testkit.Write(t, dir, "odd/work_test.go", benchmarks)
	testkit.Write(t, dir, "odd/testdata/input", "some bytes")
	testkit.Write(t, dir, "other/broken_test.go", "package other\n\nvar _ = hasNoBenchmarkAndIsNotBuilt\n")
	testkit.Commit(t, dir, "Begin")
	return dir
}

// argonbench runs a command, and demands an exit code and some texts in its output.
func argonbench(t *testing.T, code int, argv []string, texts ...string) {
	t.Helper()
	var output strings.Builder
	if got := cli.Run(t.Context(), argv, nil, &output, &output); got != code {
		t.Fatalf("%v ended with %d:\n%s", argv, got, &output)
	}
	for _, text := range texts {
		if !strings.Contains(output.String(), text) {
			t.Errorf("no %q in:\n%s", text, &output)
		}
	}
}

func comparing(repo, results string, more ...string) []string {
	return append([]string{"compare", "-engine", repo, "-bench", ".", "-base", "HEAD", "-turn", "2ms", "-results", results}, more...)
}

func TestWhatBenchmarksReallyDo(t *testing.T) {
	t.Setenv("GIVEN", "yes")
	t.Setenv("NOT_GIVEN", "yes")
	repo, results := project(t, testkit.Read(t, "testdata", "odd_test.go.txt")), filepath.Join(t.TempDir(), "out")
	t.Chdir(repo) // in a checkout of argonbench, the report would name its edited files
	testkit.Write(t, repo, "fresh/new_test.go", "package fresh\nimport \"testing\"\nfunc BenchmarkNew(b *testing.B) { for b.Loop() {} }\n")
	argonbench(t, 4, comparing(repo, results, "-blocks", "2", "-gate", "Prints", "-guards=false", "-env", "GIVEN"), "Not judged: 3 benchmarks",
		"fresh.New, as it is new", "odd.Skipped, as it is skipped", "odd.NoLoop, as it has no time")
	argonbench(t, 0, []string{"verify", results})

	var raw struct {
		Config gobench.Contest
		Blocks []struct{ Base, Engine gobench.Record }
	}
	testkit.Must(t, json.Unmarshal([]byte(testkit.Read(t, results, "raw.json")), &raw))
	found := map[string]gobench.Benchmark{}
	for _, b := range raw.Config.Benchmarks {
		found[strings.TrimPrefix(b.Function, "Benchmark")] = b
	}
	first, second := raw.Blocks[0], raw.Blocks[1]
	layouts := []int64{first.Base.Layout, first.Engine.Layout, second.Base.Layout, second.Engine.Layout}
	for claim, holds := range map[string]bool{
		"all 13 are found":           len(found) == 13,
		"a printed result is none":   slices.Max(first.Base.Samples["odd.Prints"]) < 999999999,
		"units with a ratio stay":    slices.Equal(found["Units"].Units, []string{"MB/s", "misses/op", "ns/op"}),
		"RunParallel is seen":        found["Parallel"].Parallel && !found["Prints"].Parallel,
		"set-up lengthens a turn":    found["SetUp"].Span >= 40*time.Millisecond,
		"untimed work shortens it":   found["Stopped"].Iterations < 100_000,
		"each link has its own seed": len(slices.Compact(slices.Sorted(slices.Values(layouts)))) == 4,
	} {
		if !holds {
			t.Errorf("it is not so that %s: %+v", claim, found)
		}
	}
	report := strings.ToLower(testkit.Read(t, results, "report.md"))
	for _, word := range []string{"engine", "cell", "mongo", "adapter", strings.ToLower(repo)} {
		if at := strings.Index(strings.ReplaceAll(report, "-engine=<engine>", ""), word); at >= 0 {
			t.Errorf("the report says %q, in: %.120s", word, report[max(0, at-60):])
		}
	}
	testkit.CheckLayout(t, filepath.Join(results, "report.html"), "No verdict")
}

// The sizes are far from both no change and the planted one, so that noise decides nothing.
func TestASlowerFunctionIsNamed(t *testing.T) {
	t.Parallel()
	repo, results := project(t, plain), filepath.Join(t.TempDir(), "out")
	testkit.Replace(t, repo, "odd/work.go", "// PLANT", "+ checkAgain()")
	argonbench(t, 3, comparing(repo, results, "-regress-percent=200", "-pass-percent=200"), "odd.Work", "odd.checkAgain gained", "odd/work.go:19")
	argonbench(t, 0, []string{"verify", results})
}

func TestTheFunctionThatAllocatesMoreIsNamedAndReproduced(t *testing.T) {
	t.Parallel()
	const buffers = "\n//go:noinline\nfunc small() { kept = make([]byte, 32) }\n\n//go:noinline\nfunc large() { kept = make([]byte, 4096) }\n"
	repo, results := project(t, plain), t.TempDir()
	testkit.Write(t, repo, "odd/work.go", strings.Replace(work, "// PLANT", "; for range 20 { small() }; large()", 1)+buffers)
	for count, function := range map[string]string{"allocations": "odd.small", "bytes": "odd.large"} {
		dir := filepath.Join(results, count)
		argonbench(t, 3, comparing(repo, dir, "-gate", "Work:"+count), "The function "+function+" allocates more. It is at odd/work.go:")
		argonbench(t, 0, []string{"verify", dir})
	}
	argonbench(t, 3, []string{"reproduce", results + "/bytes", "-results", results + "/again"}, "byte-identical to")
}

func TestBisectAndHistoryFindAnAllocation(t *testing.T) {
	t.Parallel()
	repo, results := project(t, plain), t.TempDir()
	testkit.Replace(t, repo, "odd/work.go", "// PLANT", "; kept = make([]byte, 64)")
	culprit := testkit.Commit(t, repo, "Keep a buffer")
	testkit.Commit(t, repo, "Do nothing")
	argonbench(t, 0, []string{
		"bisect", "-engine", repo, "-bench", "Work", "-good", "HEAD~2", "-bad", "HEAD", "-metric", "BenchmarkWork:allocations", "-results", results + "/a",
	}, "commit is "+culprit[:12])
	argonbench(t, 0, []string{
		"history", "-engine", repo, "-bench", "Work", "-refs", "HEAD~2,HEAD~1", "-gate", "allocs/op", "-results", results + "/b",
	}, "odd.Work:allocations got worse")
}

func TestAFailureEndsTheRunWithItsCause(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ plant, flag, want string }{
		{`; b.Fatal("the table is missing")`, "", "the table is missing"},
		{`; panic("out of range")`, "", "panic: out of range"},
		{`; sleep(time.Hour)`, "-patience=3s", "did not end within 3s"},
		{`; ) {`, "", "work_test.go"},
		{"", "-bench=Other", `no benchmark matches -bench "Other"`},
		{"", "-packages=./odd,./typo", "./typo matches no package"},
		{"", "-env=NEVER_SET", "NEVER_SET, which is not set"},
	} {
		t.Run(fmt.Sprint(c.plant, c.flag), func(t *testing.T) {
			t.Parallel()
			repo := project(t, plain)
			testkit.Replace(t, repo, "odd/work_test.go", "// PLANT", c.plant)
			argonbench(t, 1, comparing(repo, filepath.Join(t.TempDir(), "out"), strings.Fields(c.flag)...), c.want)
		})
	}
}
