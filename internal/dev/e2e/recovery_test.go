package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/suite/recovery"
	"github.com/argonbench/argonbench/internal/sys/atomicfile"
	"github.com/argonbench/argonbench/internal/workload"
)

const plantedRecovery = "testdata/recovery/planted/main.go"

func TestRecoveryThroughKillsAndAFailover(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	dir := sh.run(0, "recovery", "-duration-seconds=1", "-load-seconds=3", "-kills=4", "-failover", "-rate=30", "-output=out").
		says("baseline engine, not Argon", "No write was lost or doubled", "the routine takes 1 s and the load then 3 s").bundle()
	result := readJSON[recovery.Result](t, dir, "raw.json")
	if load := result.Parts[1]; dir != sh.path("out") || len(load.Outages) != 5 || len(load.Writes) < 90 || result.Config.Load.Seed == 0 {
		t.Errorf("%s has %d outages and %d writes, of %+v", dir, len(load.Outages), len(load.Writes), result.Config)
	}
	published := strings.Fields(`binary_sha256 complete crash_recovery_verified duration_requested_seconds elapsed_seconds
		graceful_shutdown_exit_code graceful_shutdown_seconds host mongodb_version native_writes restart_to_verified_seconds
		scope verified_barriers version`)
	if summary := readJSON[map[string]any](t, dir, recovery.SummaryFile); !slices.Equal(slices.Sorted(maps.Keys(summary)), published) ||
		summary["complete"] != true || strings.Contains(fmt.Sprint(summary["scope"]), "no MongoDB failover") {
		t.Errorf("recovery.json is %v", summary)
	}
	contains(t, testkit.Read(t, dir, "logs/mongod.log"), "replSetStepDown command completed")
	contains(t, testkit.Read(t, dir, "report.md"), "no time to cycle", "not survival of lost storage", "## Open loop", "## Kills", "## Failover", "†", "The worst recovery took")
	contains(t, testkit.Read(t, dir, "report.html"), "not Argon", "<svg", "Open-loop lag", "failover")
	holdsNone(t, dir, sh.dir, scratch)
	sh.run(0, "verify", dir)
	t.Run("verify catches tampering", func(t *testing.T) { tamperWithRecovery(t, dir) })
}

func tamperWithRecovery(t *testing.T, bundle string) {
	sh := newShell(t)
	for complaint, change := range map[string]func(r *recovery.Result){
		"1 doubled, in item-00000003":   func(r *recovery.Result) { r.Parts[1].Writes[3].Records = 2 },
		"1 lost, in item-00000000":      func(r *recovery.Result) { r.Parts[0].Writes[0].Records = 0 },
		"the rate implies":              func(r *recovery.Result) { r.Parts[1].Writes = slices.Delete(r.Parts[1].Writes, 5, 6) },
		"its samples give":              func(r *recovery.Result) { r.Parts[0].Writes[0].SeenMS = r.Parts[0].Writes[0].SentMS },
		"write 1 are out of order":      func(r *recovery.Result) { r.Parts[0].Writes[1].DueMS = -1 },
		"its seed imply":                func(r *recovery.Result) { r.Config.Load.Seed++ },
		"configuration implies 600 s":   func(r *recovery.Result) { r.Config.Seconds = 600 },
		"before its writes were seen":   func(r *recovery.Result) { r.Parts[0].Writes[0].SeenMS = r.Parts[0].Stop.AskedMS },
		"the writes before it imply":    func(r *recovery.Result) { r.Parts[0].Checks[0].Records++ },
		`cannot be a "delete"`:          func(r *recovery.Result) { r.Parts[0].Writes[0].Verb = "delete" },
		`cannot be a "update"`:          func(r *recovery.Result) { r.Config.Mixed = false },
		"no read at an earlier LSN":     func(r *recovery.Result) { r.Parts[1].PastReads = 0 },
		"no check covers":               func(r *recovery.Result) { r.Parts[1].Checks = nil },
		"did not stop with status 0":    func(r *recovery.Result) { r.Parts[1].Stop = nil },
		"its parts are not":             func(r *recovery.Result) { r.Parts = r.Parts[:1] },
		"graceful_shutdown_seconds dis": func(r *recovery.Result) { r.Parts[0].Stop.EndedMS++ },
	} {
		dir := copyOf(t, bundle)
		result := readJSON[recovery.Result](t, dir, "raw.json")
		change(&result)
		must(t, atomicfile.WriteJSON(filepath.Join(dir, "raw.json"), result))
		resum(t, dir)
		sh.run(1, "verify", dir).says(complaint)
	}
	for name, edit := range map[string][2]string{
		recovery.SummaryFile: {`"native_writes": `, `"native_writes": 1`},
		recovery.SamplesFile: {`"seen_ms": `, `"seen_ms": -`},
		"report.md":          {"| Kills | Survived | 4 |", "| Kills | Survived | 40 |"},
	} {
		dir := copyOf(t, bundle)
		testkit.Replace(t, dir, name, edit[0], edit[1])
		resum(t, dir)
		sh.run(1, "verify", dir).says(name + ": ")
	}
}

func TestRecoveryCatchesPlantedFaults(t *testing.T) {
	t.Parallel()
	// Only the faults that it must wait out get little patience.
	for fault, c := range map[string]struct {
		patience, says string
		// Exactly this many writes have this many records, and the rest have one.
		writes, records int
		final           bool
	}{
		"loses":    {"5s", "1 lost, in item-", 1, 0, true},
		"doubles":  {"1m", "1 doubled, in item-", 1, 2, true},
		"idles":    {"1m", "10 lost, in item-", 10, 0, true},
		"garbles":  {"1m", "other values at LSN", 0, 0, true},
		"lingers":  {"5s", "ignored the request to stop", 0, 0, false},
		"stumbles": {"1m", "exit status 2, not with status 0", 0, 0, false},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			sh, engine := sharingShell(t), testkit.PlantedEngine(t, plantedRecovery, fault)
			failed := sh.run(1, "recovery", "-engine", engine, "-duration-seconds=1", "-patience", c.patience, "-results=out").says(c.says)
			dir := sh.path("out")
			var faulty []string
			for _, write := range readJSON[[]recovery.Part](t, dir, recovery.SamplesFile)[0].Writes {
				if write.Records == c.records {
					faulty = append(faulty, workload.ID(write.Document))
				}
			}
			if len(faulty) != c.writes {
				t.Fatalf("the account has %d records of %v, want that of %d writes", c.records, faulty, c.writes)
			}
			if len(faulty) > 0 {
				failed.says(slices.Min(faulty), slices.Max(faulty))
			}
			summary := readJSON[recovery.Summary](t, dir, recovery.SummaryFile)
			if summary.Complete || summary.Recovered || !strings.Contains(summary.Failure, c.says) || exists(filepath.Join(dir, "raw.json")) {
				t.Errorf("a failed run left raw.json, or this recovery.json: %+v", summary)
			}
			contains(t, testkit.Read(t, dir, "logs/engine.log"), "halfway kill")
			if !c.final {
				failed.says("-resume")
				return
			}
			const final = "has failed a check, which is final"
			demandFinal(t, failed, sh.run(1, "verify", dir).says(final, c.says))
			demandFinal(t, failed, sh.run(0, "clean", dir).says("evidence"))
			demandFinal(t, failed, sh.run(1, "recovery", "-resume", dir).says(final, c.says))
		})
	}
}

func demandFinal(t *testing.T, failed, next *job) {
	t.Helper()
	if both := failed.output() + next.output(); strings.Contains(both, "-resume") || strings.Contains(next.output(), "provision") {
		t.Errorf("a final failure offers -resume, or the next command began work:\n%s", both)
	}
}

func TestAnInterruptionDoesNotWaitForAnEngineToStop(t *testing.T) {
	t.Parallel()
	sh, engine := sharingShell(t), testkit.PlantedEngine(t, plantedRecovery, "lingers")
	run := sh.start("recovery", "-engine", engine, "-duration-seconds=1", "-patience=1h", "-results=out")
	awaitEngineLog(sh, "asked to stop")
	must(t, run.cmd.Process.Signal(os.Interrupt))
	run.wait(130).says("-resume")
	if exists(sh.path("out", recovery.SummaryFile)) {
		t.Error("an interrupted run left a verdict")
	}
}

func TestAStallShowsInTheOpenLoopTail(t *testing.T) {
	t.Parallel()
	engine := testkit.PlantedEngine(t, plantedRecovery, "stalls")
	dir := sharingShell(t).run(0, "recovery", "-engine", engine, "-duration-seconds=1", "-rate=50", "-load-seconds=5").bundle()
	// A closed loop would have one slow write. Here a tenth of the 250 fall in the stall's first half.
	if lag := readJSON[recovery.Result](t, dir, "raw.json").Parts[1].Summaries[recovery.OpenLoopLag]; lag.Max < 900 || lag.P95 < 500 {
		t.Errorf("the lag is %+v, which hides the stalled second", lag)
	}
}

func TestAnEngineThatAnswersBeforeItCapturesHasNotRecovered(t *testing.T) {
	t.Parallel()
	engine := testkit.PlantedEngine(t, plantedRecovery, "dawdles")
	// The kill follows a record, and the next write is not due until well after the planned restart.
	dir := sharingShell(t).run(0, "recovery", "-engine", engine, "-duration-seconds=1", "-rate=1", "-kills=1").bundle()
	if kill := readJSON[recovery.Result](t, dir, "raw.json").Parts[1].Outages[0]; kill.RecoveredMS-kill.RestartMS < 1000 {
		t.Errorf("%+v hides the second for which nothing was captured", kill)
	}
}

func TestWritesWhoseAcknowledgementIsLost(t *testing.T) {
	t.Parallel()
	mongo := testkit.Deployment(t, "--setParameter", "enableTestCommands=1")
	admin, sandbox := mongo.Client.Database("admin"), -1
	run := newShell(t, "MONGODB_URI="+mongo.URI.Reveal()+"&retryWrites=false").start("recovery", "-duration-seconds=6")
	var databases []string
	eventually(t, "the sandbox exists", func() bool {
		databases = testkit.Databases(t, mongo)
		sandbox = slices.IndexFunc(databases, func(name string) bool { return strings.HasPrefix(name, "argon_br_") })
		return sandbox >= 0
	})
	// The closed connection comes last, or the next fault could strike the same write as it is sent again.
	for _, fault := range []bson.M{{"writeConcernError": bson.M{"code": 11602, "errmsg": "planted"}}, {"closeConnection": true}} {
		fault["failCommands"], fault["namespace"] = bson.A{"insert", "update", "delete"}, databases[sandbox]+".writes"
		var before struct{ Count int }
		must(t, admin.RunCommand(t.Context(), bson.D{
			{Key: "configureFailPoint", Value: "failCommand"}, {Key: "mode", Value: bson.M{"times": 1}}, {Key: "data", Value: fault},
		}).Decode(&before))
		must(t, admin.RunCommand(t.Context(), bson.D{
			{Key: "waitForFailPoint", Value: "failCommand"}, {Key: "timesEntered", Value: before.Count + 1}, {Key: "maxTimeMS", Value: 60_000},
		}).Err())
	}
	records := map[recovery.Fate]int{}
	for _, write := range readJSON[recovery.Result](t, run.wait(0).bundle(), "raw.json").Parts[0].Writes {
		if write.LostAck != "" {
			records[write.LostAck] += write.Records
		}
	}
	if want := (map[recovery.Fate]int{recovery.Resent: 1, recovery.Applied: 1}); !maps.Equal(records, want) {
		t.Errorf("the records of unacknowledged writes are %v, want %v", records, want)
	}
}

func TestRecoveryRefusesBeforeAnyWork(t *testing.T) {
	t.Parallel()
	hash := strings.Repeat("0", 64)
	// The connection string names no server, so a run that went on could reach none.
	sh := newShell(t, "MONGODB_URI=mongodb://")
	for args, complaint := range map[string]string{
		"-failover": "only on a private replica set",
		"-binary argon -version 2.0.1 -sha256 " + hash: "always writes to the database argon_wal",
		"-binary argon -version 2.1 -sha256 " + hash:   "whole version",
		"-binary argon -version 2 -sha256 " + hash:     "whole version",
		"-binary argon -version 2.1.2":                 "either -sha256 or -checksums",
		"-binary argon -version 2.1.2 -sha256 abc":     "64 hexadecimal digits",
		"-binary argon -engine baseline":               "give one subject",
		"-version 2.1.2":                               "give -binary",
		"-port 70000":                                  "from 1 to 65535",
		"-duration-seconds 0":                          "-duration-seconds is 0",
		"-kills -1":                                    "-kills is -1",
		"-rate NaN":                                    "-rate is NaN",
		"-rate 2000":                                   "the limit is 250,000",
		"-seed 7":                                      "-kills, which is not given",
		"-load-seconds 5":                              "needs a load",
	} {
		sh.run(2, append([]string{"recovery"}, strings.Fields(args)...)...).says(complaint)
	}
	if exists(sh.path("results")) {
		t.Error("a refused run made a directory")
	}
}
