package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"
	driver "go.mongodb.org/mongo-driver/v2/mongo"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/source/gobuild"
	"github.com/argonbench/argonbench/internal/suite/recovery"
)

var releaseStandIn struct {
	once sync.Once
	err  error
}

// buildReleaseStandIn returns the path of testdata/recovery/standin, which is built once.
func buildReleaseStandIn(t *testing.T) string {
	t.Helper()
	path := filepath.Join(scratch, "argon-standin")
	releaseStandIn.once.Do(func() {
		builder := gobuild.Go{Dir: testkit.Root(), Temp: t.TempDir()}
		releaseStandIn.err = builder.Build(t.Context(), "./internal/dev/e2e/testdata/recovery/standin", path)
	})
	must(t, releaseStandIn.err)
	return path
}

// standInWith returns the command line that measures the stand-in with a fault, or none.
func standInWith(sh shell, fault string, flags ...string) []string {
	script := fmt.Sprintf("#!/bin/sh\nFAULT='%s' exec '%s' \"$@\"\n", fault, buildReleaseStandIn(sh.t))
	return append(scriptAsRelease(sh, script), flags...)
}

func TestRecoveryJudgesUpdatesAndDeletesAcrossAKill(t *testing.T) {
	t.Parallel()
	story := regexp.MustCompile(`was written by: (.*)\nIts records rebuild as: (.*)\n`)
	// Each case turns the document's writes into what its records should be said to hold.
	for fault, c := range map[string]struct {
		says  string
		spoil func(writes []string, i int) []string
	}{
		"loses update":       {"1 lost, in item-", func(w []string, i int) []string { return slices.Delete(w, i, i+1) }},
		"loses delete":       {"1 lost, in item-", func(w []string, i int) []string { return slices.Delete(w, i, i+1) }},
		"doubles update":     {"1 doubled, in item-", func(w []string, i int) []string { return slices.Insert(w, i, w[i]) }},
		"doubles delete":     {"1 doubled, in item-", func(w []string, i int) []string { return slices.Insert(w, i, w[i]) }},
		"reorders update":    {"as rebuilt", func(w []string, i int) []string { w[i-1], w[i] = w[i], w[i-1]; return w }},
		"reorders delete":    {"as rebuilt", func(w []string, i int) []string { w[i-1], w[i] = w[i], w[i-1]; return w }},
		"repeats update":     {"as rebuilt", func(w []string, i int) []string { w[i] = w[i-1]; return w }},
		"anticipates update": {"as rebuilt at LSN", func(w []string, i int) []string { w[i-1] = w[i]; return w }},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			sh := sharingShell(t)
			// Only a loss has to be waited out.
			patience := map[bool]string{true: "4s", false: "1m"}[strings.HasPrefix(fault, "loses")]
			failed := sh.run(1, standInWith(sh, fault, "-patience", patience, "-results=out")...)
			// If the document also has the last write of all, its loss cannot be told from a delay.
			if strings.HasPrefix(fault, "loses") && strings.Contains(failed.output(), "1 never captured, in item-") {
				return
			}
			failed.says("gate missed", c.says)
			told := story.FindStringSubmatch(failed.output())
			if told == nil {
				t.Fatalf("the failure does not tell of a document's records:\n%s", failed.output())
			}
			writes := strings.Split(told[1], ", ")
			records := strings.Split(regexp.MustCompile(` at LSN \d+`).ReplaceAllString(told[2], ""), ", ")
			struck := slices.IndexFunc(writes, func(w string) bool { return strings.HasPrefix(w, strings.Fields(fault)[1]) })
			if struck < 0 || !slices.Equal(records, c.spoil(writes, struck)) {
				t.Errorf("the failure does not show the fault:\n%s", failed.output())
			}
			demandFinal(t, failed, sh.run(1, "recovery", "-resume=out").says("which is final"))
		})
	}
}

func TestAnEngineMayBatchASlowSteadyWriter(t *testing.T) {
	t.Parallel()
	sh := sharingShell(t)
	// These 35 writes neither fill a batch nor leave a pause, so the first waits for the last.
	dir := sh.run(0, standInWith(sh, "", "-rate=5", "-load-seconds=7", "-patience=4s")...).bundle()
	if lag := readJSON[recovery.Result](t, dir, "raw.json").Parts[1].Summaries[recovery.OpenLoopLag]; lag.Max < 500 {
		t.Errorf("the lag is %+v, which hides the wait for a flush", lag)
	}
}

func TestAKillMayLeaveATransactionOpen(t *testing.T) {
	t.Parallel()
	// mongod ends a transaction after 6 to 9 s, in place of 60 to 90, which is still beyond the patience.
	mongo := testkit.Deployment(t, "--setParameter", "transactionLifetimeLimitSeconds=6")
	sh := newShell(t, "MONGODB_URI="+mongo.URI.Reveal())
	// The restarted stand-in gives up its capture. The routine's barrier starts that again, but the load asks for none.
	dir := sh.run(0, standInWith(sh, "lingers", "-patience=4s", "-kills=1", "-rate=100")...).says("That kill left a transaction open").bundle()
	if kill := readJSON[recovery.Result](t, dir, "raw.json").Parts[0].Outages[0]; kill.Transactions != 1 || kill.RecoveredMS-kill.BeganMS < 4000 {
		t.Errorf("%+v hides the wait for the transaction", kill)
	}
}

func TestAnInterruptedRunAbortsOnlyItsOwnTransaction(t *testing.T) {
	t.Parallel()
	mongo := testkit.Deployment(t, "--setParameter", "transactionLifetimeLimitSeconds=3600")
	theirs, err := mongo.Client.StartSession()
	must(t, err)
	defer theirs.EndSession(t.Context())
	must(t, theirs.StartTransaction())
	_, err = mongo.Client.Database("theirs").Collection("kept").InsertOne(driver.NewSessionContext(t.Context(), theirs), bson.M{})
	must(t, err)
	sh := newShell(t, "MONGODB_URI="+mongo.URI.Reveal())
	run := sh.start(standInWith(sh, "lingers", "-results=out")...)
	awaitEngineLog(sh, "left a transaction open")
	must(t, run.cmd.Process.Signal(syscall.SIGTERM))
	if run.wait(143).says("-resume"); strings.Contains(run.output(), "remain") {
		t.Errorf("the transaction kept the run from dropping its databases:\n%s", run.output())
	}
	must(t, theirs.CommitTransaction(t.Context()))
}

func awaitEngineLog(sh shell, text string) {
	sh.t.Helper()
	eventually(sh.t, "the engine's log says "+text, func() bool {
		log, _ := os.ReadFile(sh.path("out/logs/engine.log"))
		return strings.Contains(string(log), text)
	})
}

func TestARecoveryThatFailedWithNoWrongAnswerIsResumedAndSaysSo(t *testing.T) {
	t.Parallel()
	sh := sharingShell(t)
	// The third start, which follows the halfway kill, fails as on a full disk. The first was --version.
	script := fmt.Sprintf("#!/bin/sh\necho >> '%s'\n[ $(wc -l < '%[1]s') = 3 ] && echo no space left >&2 && exit 1\nexec '%s' \"$@\"\n",
		sh.path("starts"), buildReleaseStandIn(t))
	sh.run(1, append(scriptAsRelease(sh, script), "-results=out")...).says("no space left", "10 never captured", "-resume")
	dir := sh.run(0, "recovery", "-resume=out").says("The routine failed 1 time before it passed", "will not start").bundle()
	sh.run(0, "verify", dir)
}

func TestADeadMongodIsNotTheEnginesFault(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	run := sh.start(standInWith(sh, "", "-duration-seconds=3", "-results=out")...)
	awaitEngineLog(sh, "halfway kill")
	var pid int
	_, err := fmt.Sscan(testkit.Read(t, sh.dir, "out/work/mongo/0/mongod.lock"), &pid)
	must(t, err)
	must(t, syscall.Kill(pid, syscall.SIGKILL))
	run.wait(1).says("mongod", "-resume")
	sh.run(0, "recovery", "-resume=out").says("No write was lost or doubled")
}
