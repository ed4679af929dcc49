package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/engine/argon"
	"github.com/argonbench/argonbench/internal/source/frozen"
	"github.com/argonbench/argonbench/internal/source/gobuild"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

var asArgon = strings.NewReplacer(frozen.Module, argon.Module, "package baseline", "package walcli")

// argonStandIn returns a checkout that has Argon's module path and signatures,
// and is not Argon: see testdata/argon-stand-in.
func argonStandIn(t *testing.T) string {
	t.Helper()
	dir, root := t.TempDir(), testkit.Root()
	for from, to := range map[string]string{
		"go.*":                          ".",
		"internal/engine/baseline/*.go": "pkg/walcli",
		"internal/engine/protocol/*.go": "internal/engine/protocol",
		"internal/dev/e2e/testdata/argon-stand-in/*.go": "pkg/walcli",
	} {
		files, err := filepath.Glob(filepath.Join(root, from))
		must(t, err)
		for _, file := range files {
			if !strings.HasSuffix(file, "_test.go") {
				testkit.Write(t, dir, filepath.Join(to, filepath.Base(file)), asArgon.Replace(testkit.Read(t, "", file)))
			}
		}
	}
	testkit.Replace(t, dir, "pkg/walcli/store.go", "func idText(", "func baselineIDText(") // the stand-in has its own
	testkit.Write(t, dir, "VERSION", "2.1.2\n")
	testkit.Commit(t, dir, "a stand-in")
	testkit.Git(t, dir, "tag", "v2.1.2")
	return dir
}

// The adapter's file is ignored in our own module, so no other check sees it.
func TestArgonAdapterIsVetted(t *testing.T) {
	t.Parallel()
	dir := argonStandIn(t)
	source := strings.TrimPrefix(testkit.Read(t, testkit.Root(), argon.AdapterFile), "//go:build ignore\n\n")
	testkit.Write(t, dir, "adapter/main.go", asArgon.Replace(source))
	_, err := gobuild.Go{Dir: dir, Temp: t.TempDir()}.Output(t.Context(), "vet", "-trimpath", "./adapter")
	must(t, err)
	if linter, err := exec.LookPath("golangci-lint"); err == nil {
		testkit.Write(t, dir, ".golangci.yml", testkit.Read(t, testkit.Root(), ".golangci.yml"))
		shell{t: t, dir: dir, program: linter}.run(0, "run", "./adapter")
	}
}

func TestTheLineThatArgonsUsersType(t *testing.T) {
	t.Parallel()
	sh, engine := sharingShell(t), argonStandIn(t)
	commit := testkit.Git(t, engine, "rev-parse", "HEAD")
	testkit.Write(t, engine, "pkg/walcli/unfinished.go", "not Go, and not at that ref")
	dir := sh.run(0, "run", "--engine", engine, "--ref", "v2.1.2", "--", "-sizes", "12", "-concurrency", "3", "-depths", "2",
		"-metadata-samples", "5", "--workflow-samples=2", "-read-samples", "2").says("measured Argon at v2.1.2").bundle()

	p := readJSON[workflow.Result](t, dir, "raw.json").Provenance
	if p.Kind != bundle.KindCommitted || p.Engine.Name != "argon" || p.Engine.Dirty || p.Engine.ReleaseTag != "v2.1.2" {
		t.Errorf("provenance: %s, %s, dirty %t, tag %q", p.Kind, p.Engine.Name, p.Engine.Dirty, p.Engine.ReleaseTag)
	}
	holdsNone(t, dir, engine)
	sh.run(0, "verify", dir, "-engine", engine, "-ref", "v2.1.2", "-expect-engine-commit", commit)
	sh.run(1, "verify", dir, "-engine", engine).says("pkg/walcli/unfinished.go is added")
}

// The stand-in skips config.flags, writes the ids bare, refuses a second actor, and will not
// discard a sandbox whose capture it has started by itself.
func TestEveryOperationMeetsLaterArgonsHabits(t *testing.T) {
	t.Parallel()
	sh := configured(t, "[tree]\ndepth = 2\nfanout = 1\nkeep = 1\nwrites = 2\n")
	var documents []byte
	for i := range workflow.MinSize {
		document, err := bson.Marshal(bson.M{"_id": fmt.Sprintf(`"%d"`, i)})
		must(t, err)
		documents = append(documents, document...)
	}
	for _, name := range []string{"config.flags", "quoted"} {
		testkit.Write(t, sh.dir, "dump/"+name+".metadata.json", "{}")
		testkit.Write(t, sh.dir, "dump/"+name+".bson", string(documents))
	}
	dir := sh.run(0, "smoke", "-engine", argonStandIn(t), "-dump=dump", "-config=bench.toml", "-audit=false", "-operations=diff,merge,tree").
		says("leaving out config.flags").bundle()

	scenario := readJSON[workflow.Result](t, dir, "raw.json").Scenarios[0]
	for _, metric := range []string{workflow.Diff, workflow.MergePreview} {
		work, _ := bundle.FindWork(scenario.Work, scenario.Case(), metric)
		// Even the call that did least opened a change stream. So each drained, and none found an earlier one's capture running.
		if !slices.ContainsFunc(work.Commands, func(c bundle.Command) bool { return c.Name == "watch" }) || !work.Varies {
			t.Errorf("%s started no capture, or its counts are said to repeat: %+v", metric, work)
		}
	}
}

func TestAnEditAfterFreezingCannotReachTheBinary(t *testing.T) {
	t.Parallel()
	sh, engine := newShell(t), argonStandIn(t)
	testkit.Write(t, engine, "VERSION", "2.1.3\n")
	sh.run(0, "freeze", "-engine", engine, "-results", "run")
	testkit.Write(t, engine, "pkg/walcli/services.go", "broken")
	built := sh.run(0, "build", "-resume", "run").says("with uncommitted changes")
	if strings.Contains(built.output(), "v2.1.2") {
		t.Errorf("a dirty tree was called a release:\n%s", built.output())
	}
	testkit.Git(t, engine, "checkout", ".")
	testkit.Git(t, engine, "apply", sh.path("run", "engine.patch"))
	contains(t, testkit.Read(t, engine, "VERSION"), "2.1.3")
}

func TestEarlierRunsInTheCheckoutAreNotItsSource(t *testing.T) {
	t.Parallel()
	sh := shell{t: t, dir: argonStandIn(t), program: binary}
	for range 2 {
		sh.run(0, "freeze", "-engine", ".").says("engine at v2.1.2")
	}
}
