package e2e

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/process"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/sys/proc"
)

// refuses demands one message, that exit code, and an untouched directory.
func (s shell) refuses(code int, message string, args ...string) *job {
	s.t.Helper()
	j := s.run(code, args...).says(message)
	if n := strings.Count(j.stderr.String(), "argonbench: "); n != 1 || j.stdout.String() != "" {
		s.t.Errorf("%v gave %d messages:\n%s", args, n, j.output())
	}
	if left, _ := os.ReadDir(s.dir); len(left) > 0 {
		s.t.Fatalf("%v left %v behind", args, left)
	}
	return j
}

func TestWrongUsage(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	for line, message := range map[string]string{
		"smoke -sizes 0":           "-sizes must be at least 1, not 0",
		"smoke -sizes=-5":          "-sizes must be at least 1, not -5",
		"smoke -sizes 100,100":     "100 is repeated",
		"smoke -sizes 1k":          `"1k" is not a whole number`,
		"smoke -sizes 100,000":     "commas separate numbers",
		"smoke -sizes 11":          "historical read",
		"smoke -concurrency 0":     "-concurrency must be at least 1",
		"smoke -read-samples 0":    "-read-samples must be at least 1",
		"smoke -timeout 0s":        "-timeout must be above zero",
		"smoke -size 100":          "not defined: -size",
		"smoke extra":              `unexpected argument "extra"`,
		"smoke -ref main":          "-ref needs -engine PATH",
		"smoke -mongod /no/mongod": "-mongod",
		"run":                      "select an engine",
		"expanded -shard 0/3":      "I from 1 to N",
		"smoke -shard 1/2":         "only 1 cell",
		"verify":                   "verify needs DIR",
		"verify . -expect-go=":     "a version such as",
		"smok":                     `unknown command "smok"`,
	} {
		sh.refuses(2, message, strings.Fields(line)...)
	}
	newShell(t, "ARGON_SNAPSHOT_STORE=s3").refuses(2, "only the mongodb chunk store", "smoke")
	sh.refuses(1, "needs at least", "run", "-engine=baseline", "-sizes=100000000", "-concurrency=1024", "-read-samples=1024")
	sh.refuses(1, "already exists", "smoke", "-results", t.TempDir())
	sh.refuses(1, "holds no unfinished run", "run", "-resume", t.TempDir())
}

func TestHelpAndDryRun(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.run(0, "help").says("Examples:", "reproduce DIR")
	sh.run(0, "expanded", "--help").says("Examples:", "-shard I/N", "(default 1000,50000,1000000)")
	sh.run(0, "version").says("argonbench at")
	sh.run(0, "expanded", "-dry-run").says("27 cells", "1,000,000 documents, 16 workers, depth 16")
	sh.run(0, "expanded", "-dry-run", "-sizes", " 1000, 50000").says("18 cells")
	if exists(sh.path("results")) {
		t.Error("a dry run made a directory")
	}
}

func TestEnginesThatCannotBeMeasured(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "GOTOOLCHAIN=local")
	repo := func(files ...string) string {
		dir := t.TempDir()
		for i := 0; i < len(files); i += 2 {
			testkit.Write(t, dir, files[i], files[i+1])
		}
		testkit.Commit(t, dir, "first")
		return dir
	}
	const argonV2 = "module github.com/argon-lab/argon/v2\n"
	for message, engine := range map[string]string{
		"Git":                     t.TempDir(),
		"no go.mod":               repo("README", ""),
		`"example.com/other"`:     repo("go.mod", "module example.com/other\n"),
		"old module path":         repo("go.mod", "module github.com/argon-lab/argon\n"),
		"this is Argon v2.1.1":    repo("go.mod", argonV2, "VERSION", "\ufeff V2.1.1\r\n"),
		"needs Go 1.99.0 or late": repo("go.mod", argonV2+"go 1.99.0\n"),
		"outside the checkout":    repo("go.mod", argonV2+"replace example.com/x => ../x\n"),
		"walcli.go:1":             repo("go.mod", argonV2+"go 1.26\n", "pkg/walcli/walcli.go", "package walcli; func {"),
	} {
		sh.refuses(1, message, "smoke", "-engine", engine)
	}
	sh.refuses(1, "v9.9.9", "smoke", "-engine", repo("go.mod", argonV2), "-ref", "v9.9.9")
	newShell(t, "GOCACHE="+os.DevNull+"/cache").refuses(1, "build: go cannot write its caches", "smoke")
	newShell(t, "ARGON_ENGINE_SOURCE=/no/such/checkout").refuses(1, "/no/such/checkout", "smoke")
}

func TestDeploymentsThatWillNotDo(t *testing.T) {
	t.Parallel()
	port, err := proc.FreePort()
	must(t, err)
	uri := fmt.Sprintf("MONGODB_URI=mongodb://127.0.0.1:%d/", port)
	newShell(t, uri+"?serverSelectionTimeoutMS=200").refuses(1, "unreachable", "smoke")

	standalone, err := proc.Start(exec.Command(testkit.Mongod(t), "--dbpath", t.TempDir(), "--port", strconv.Itoa(port), "--bind_ip", "127.0.0.1", "--nounixsocket"))
	must(t, err)
	defer standalone.Kill()
	newShell(t, uri).refuses(1, "standalone", "smoke")

	dir := t.TempDir()
	testkit.Write(t, dir, "mongod", "#!/bin/sh\necho 'Illegal instruction'\nexit 14\n")
	must(t, os.Chmod(dir+"/mongod", 0o755))
	newShell(t).refuses(1, "mongod died (exit status 14); its output ended:\n    Illegal instruction", "smoke", "-mongod", dir+"/mongod")
}

// .ci/run provides both of these versions.
func TestOtherVersionsOfMongoDB(t *testing.T) {
	t.Parallel()
	older, newer := os.Getenv("TEST_MONGOD_6"), os.Getenv("TEST_MONGOD_8")
	if older == "" || newer == "" {
		t.Skip("set TEST_MONGOD_6 and TEST_MONGOD_8 to the paths of those versions")
	}
	newShell(t).refuses(1, "too old: version 7 or later", "smoke", "-mongod", older)
	newShell(t).run(0, "smoke", "-mongod", newer, "-concurrency=3").says("MongoDB 8.")
}

func TestAPasswordAppearsNowhere(t *testing.T) {
	t.Parallel()
	const password = "s3cr3t/p@ss word"
	keys := t.TempDir()
	testkit.Write(t, keys, "key", "aKeyForTheReplicaSet")
	must(t, os.Chmod(keys+"/key", 0o600))
	d := testkit.Deployment(t)
	// A replica set is set up open, and restarted with authentication.
	roles := bson.A{"readWriteAnyDatabase", "dbAdminAnyDatabase", "clusterMonitor"}
	must(t, d.Client.Database("admin").RunCommand(t.Context(), bson.D{{Key: "createUser", Value: "bench"}, {Key: "pwd", Value: password}, {Key: "roles", Value: roles}}).Err())
	restartWith(t, d, "--keyFile", keys+"/key")
	as := func(userinfo string) shell {
		return newShell(t, "MONGODB_URI="+strings.Replace(d.URI.Reveal(), "://", "://"+userinfo+"@", 1))
	}

	sh := as(url.UserPassword("bench", password).String())
	passed := sh.run(0, "smoke")
	contains(t, testkit.Read(t, passed.bundle(), "report.md"), "| Authentication | yes |")
	// This engine prints its connection string as it dies.
	crashed := sh.run(1, "smoke", "-engine", testkit.PlantedEngine(t, faultyAdapter, "crash")).says("bench:<redacted>@")
	wrong := as("bench:not-s3cr3t").refuses(1, "refused the credentials", "smoke")
	unescaped := as("bench:"+password).refuses(1, "percent-encode", "smoke")
	holdsNone(t, sh.dir, "s3cr3t/", "s3cr3t%")
	for _, j := range []*job{passed, crashed, wrong, unescaped} {
		if strings.Contains(j.output(), "s3cr3t") {
			t.Errorf("the password is in:\n%s", j.output())
		}
	}
}

// restartWith shuts a test's deployment down, and starts it again with more arguments.
func restartWith(t *testing.T, d *mongodb.Deployment, args ...string) {
	t.Helper()
	running, err := (&process.Process{Pid: int32(d.PIDs(t.Context())[0])}).CmdlineSlice()
	must(t, err)
	must(t, d.Suspend())
	again, err := proc.Start(exec.Command(running[0], append(running[1:], args...)...))
	must(t, err)
	t.Cleanup(again.Kill)
}
