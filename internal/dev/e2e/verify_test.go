package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/suite/workflow"
	"github.com/argonbench/argonbench/internal/sys/atomicfile"
)

func TestVerifyNamesAnyChangedMissingOrExtraFile(t *testing.T) {
	t.Parallel()
	sh, original := newShell(t), smokeBundle(t)
	names := []string{"SHA256SUMS"}
	for line := range strings.Lines(testkit.Read(t, original, "SHA256SUMS")) {
		names = append(names, strings.Fields(line)[1])
	}
	for _, name := range names {
		dir := copyOf(t, original)
		testkit.Write(t, dir, name, testkit.Read(t, dir, name)+"x")
		sh.run(1, "verify", dir).says(name)
		must(t, os.Remove(filepath.Join(dir, name)))
		if testkit.Read(t, original, name) != "" { // an empty file may be dropped
			sh.run(1, "verify", dir).says(name)
		}
	}
	dir := copyOf(t, original)
	testkit.Write(t, dir, "logs/.extra", "")
	sh.run(1, "verify", dir).says("logs/.extra")
}

// editRaw changes raw.json, and keeps provenance.json in step with it.
func editRaw(t *testing.T, dir string, change func(*workflow.Result)) {
	t.Helper()
	result := readJSON[workflow.Result](t, dir, "raw.json")
	change(&result)
	must(t, atomicfile.WriteJSON(filepath.Join(dir, "raw.json"), result))
	must(t, atomicfile.WriteJSON(filepath.Join(dir, "provenance.json"), result.Provenance))
}

func TestVerifyCatchesABundleThatDisagreesWithItself(t *testing.T) {
	t.Parallel()
	sh, original := newShell(t), smokeBundle(t)
	for message, change := range map[string]func(*workflow.Result){
		"but its samples give":               func(r *workflow.Result) { r.Scenarios[0].Samples[0].MS /= 2 },
		"complete is not true":               func(r *workflow.Result) { r.Complete = false },
		"report.md: it is not what raw.json": func(r *workflow.Result) { r.Scenarios[0].Storage.AfterForks.Data++ },
		"go.mod is added":                    func(r *workflow.Result) { dropFromManifest(r, "go.mod") },
		"not the engine's source_sha256":     func(r *workflow.Result) { r.Provenance.Engine.SourceSHA256 = strings.Repeat("0", 64) },
		"source is that of baseline":         func(r *workflow.Result) { r.Provenance.Engine.Name = "argon" },
		"yet labelled a release":             func(r *workflow.Result) { r.Provenance.Engine.Dirty, r.Provenance.Engine.ReleaseTag = true, "v1.0.0" },
		"commit 0123abc":                     func(r *workflow.Result) { r.Provenance.Engine.GitHead = "0123abc" },
		"| Release | v9.0.0 |":               func(r *workflow.Result) { r.Provenance.Engine.ReleaseTag = "v9.0.0" },
		"not that of its module_info":        func(r *workflow.Result) { r.Provenance.Build.GoVersion = "go version go1.1 linux/amd64" },
		"has no build":                       func(r *workflow.Result) { r.Provenance.Build = nil },
		"has no bundle_format":               func(r *workflow.Result) { r.BundleFormat, r.Suite = 0, "" },
		"upgrade it":                         func(r *workflow.Result) { r.BundleFormat = 99 },
	} {
		dir := copyOf(t, original)
		editRaw(t, dir, change)
		resum(t, dir)
		sh.run(1, "verify", dir).says(message)
	}

	summary := readJSON[workflow.Result](t, original, "raw.json").Scenarios[0].Summaries[workflow.Import]
	figure := fmt.Sprintf("%.3f", summary.P50)
	for _, edit := range []struct{ file, before, after, message string }{
		{"report.md", figure, "0.001", "0.001"},
		{"report.html", figure, "0.001", "report.html: it is not"},
		{"summary.md", "| 6 |", "| 7 |", "summary.md: it is not"},
		{"bench.txt", " 1 ", " 1 9", "bench.txt: it is not"},
		{"provenance.json", `"dirty": false`, `"dirty": true`, "provenance.json: engine.dirty disagrees"},
		{"engine.patch", "", "diff", "engine.patch: its hash"},
	} {
		dir := copyOf(t, original)
		testkit.Replace(t, dir, edit.file, edit.before, edit.after)
		resum(t, dir)
		sh.run(1, "verify", dir).says(edit.message)
	}
}

func dropFromManifest(r *workflow.Result, name string) {
	for i, file := range r.Provenance.Engine.Manifest {
		if file.Path == name {
			r.Provenance.Engine.Manifest = append(r.Provenance.Engine.Manifest[:i], r.Provenance.Engine.Manifest[i+1:]...)
			return
		}
	}
}

func TestVerifyRefusesMalformedFilesWithAMessage(t *testing.T) {
	t.Parallel()
	sh, dir := newShell(t), copyOf(t, smokeBundle(t))
	raw := filepath.Join(dir, "raw.json")
	for _, content := range []string{
		"", "null", "[]", "{}", strings.Repeat("[", 100_000), `{"schema_version":2}`,
		`{"schema_version":2,"bundle_format":1,"suite":"workflow","scenarios":[null]}`,
	} {
		testkit.Write(t, dir, "raw.json", content)
		resum(t, dir)
		sh.run(1, "verify", dir, "-expect-go=1.26.6", "-engine=baseline").says("raw.json")
	}
	must(t, os.Truncate(raw, 1<<40))
	sh.run(1, "verify", dir).says("raw.json: past the limit")
	must(t, os.Remove(raw))
	must(t, syscall.Mkfifo(raw, 0o644))
	sh.run(1, "verify", dir).says("raw.json: not a regular file")
	sh.run(1, "verify", "nowhere").says("not a directory")
}

func TestVerifyExpectations(t *testing.T) {
	t.Parallel()
	sh, checkout := sharingShell(t), testkit.SuiteCheckout(t)
	commit := testkit.Git(t, checkout, "rev-parse", "HEAD")
	sh.dir = checkout // in a checkout of the suite, its commit is HEAD
	dir := sh.run(0, "smoke", "-audit=false", "-results", filepath.Join(t.TempDir(), "run")).bundle()
	sh.run(0, "verify", dir, "-expect-suite-commit", commit, "-expect-engine-commit", commit[:8], "-expect-go", runtime.Version(), "-engine", ".")
	sh.run(1, "verify", dir, "-expect-suite-commit=0123abc", "-expect-engine-commit=0123abc", "-expect-go=1.2.3").
		says("the suite's commit is "+commit, "the engine's commit is "+commit, "not the expected go1.2.3")

	testkit.Write(t, checkout, "cmd/argonbench/more.go", "package main\n")
	sh.run(1, "verify", dir, "-engine", ".").says("cmd/argonbench/more.go is added")
	testkit.Commit(t, checkout, "a change that the binary lacks")
	sh.run(0, "version").says("with uncommitted changes")
}

// Argon's published data is not ours to copy, so this runs only beside a copy of it.
func TestArgonsPublishedBundle(t *testing.T) {
	t.Parallel()
	published := filepath.Join(testkit.Root(), "..", "shared", "data", "argon-v2.1.2")
	if !exists(published) {
		t.Skip("no copy of Argon's published v2.1.2 report")
	}
	sh := newShell(t)
	sh.run(0, "verify", published, "-expect-engine-commit=0355902", "-expect-go=1.26.6").says("not checked  11 of the 12 cells", "not checked  source hashes")

	// Verify recomputes the summaries from the samples, and sets them against this table.
	dir := copyOf(t, published)
	_, rows, _ := strings.Cut(strings.TrimSpace(testkit.Read(t, dir, "published-table.csv")), "\n")
	table := "|Operation|n|p50 ms|p95 ms|p99 ms|max ms|\n|---|\n|" + strings.NewReplacer(",", "|", "\r", "", "\n", "|\n|").Replace(rows) + "|\n"
	testkit.Write(t, dir, "report.md", table)
	testkit.Write(t, dir, "bench.txt", "not ours to read")
	sh.run(0, "verify", dir).says("report.md: its figures are those of raw.json")
	testkit.Replace(t, dir, "report.md", "516.264", "516.265")
	sh.run(1, "verify", dir).says("516.265")

	hasKeys(t, "", readJSON[json.RawMessage](t, smokeBundle(t), "raw.json"), readJSON[json.RawMessage](t, published, "raw.json"))
}

// hasKeys demands in ours every key of theirs, at any depth.
func hasKeys(t *testing.T, at string, ours, theirs json.RawMessage) {
	t.Helper()
	var ourList, theirList []json.RawMessage
	if json.Unmarshal(theirs, &theirList) == nil && len(theirList) > 0 {
		must(t, json.Unmarshal(ours, &ourList))
		hasKeys(t, at+"[0]", ourList[0], theirList[0])
	}
	var ourObject, theirObject map[string]json.RawMessage
	if json.Unmarshal(theirs, &theirObject) != nil {
		return
	}
	must(t, json.Unmarshal(ours, &ourObject))
	for key, value := range theirObject {
		if ourObject[key] == nil {
			t.Errorf("raw.json lacks %s.%s", at, key)
		} else {
			hasKeys(t, at+"."+key, ourObject[key], value)
		}
	}
}

// Every bundle that was ever published must still open, whole.
func TestPublishedBundlesVerify(t *testing.T) {
	t.Parallel()
	bundles, err := filepath.Glob(filepath.Join(testkit.Root(), "results", "published", "*", "raw.json"))
	must(t, err)
	steps, err := filepath.Glob(filepath.Join(testkit.Root(), "results", "published", "*", "steps", "*", "raw.json"))
	must(t, err)
	if len(bundles) == 0 {
		t.Skip("nothing is published")
	}
	for _, raw := range append(bundles, steps...) {
		newShell(t).run(0, "verify", filepath.Dir(raw)).says("report.md: its figures", "report.html: its figures")
	}
}
