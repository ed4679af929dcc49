package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// tinyCells is a command line for one small cell of each size. A later -engine overrides its own.
func tinyCells(command, sizes string) []string {
	return []string{
		command, "-engine=baseline", "-sizes=" + sizes, "-concurrency=1", "-depths=1", "-audit=false",
		"-metadata-samples=2", "-workflow-samples=2", "-read-samples=2", "-divergence-docs=3", "-divergence-rounds=2",
	}
}

// running lists the processes whose command line has text in it: a run's
// mongod and adapter both name its directory.
func running(t *testing.T, text string) (found []*process.Process) {
	t.Helper()
	all, err := process.Processes()
	must(t, err)
	for _, p := range all {
		if line, _ := p.Cmdline(); strings.Contains(line, text) {
			found = append(found, p)
		}
	}
	return found
}

func noneRunning(t *testing.T, dir string) {
	t.Helper()
	eventually(t, "no child lives on", func() bool { return len(running(t, dir+"/")) == 0 })
}

// measuringSecondCell waits until a run of sizes 20 and more has kept its first
// cell and started the engine again, and returns the first cell.
func measuringSecondCell(t *testing.T, dir string) workflow.Scenario {
	t.Helper()
	const first = "work/cells/20-1-1.json"
	eventually(t, "the second cell runs", func() bool {
		return exists(filepath.Join(dir, first)) && len(running(t, dir+"/work/bin")) > 0
	})
	return readJSON[workflow.Scenario](t, dir, first)
}

// slowCells leaves time to interrupt the second cell, which is spent waiting and not computing.
func slowCells() []string { return append(tinyCells("run", "20,200"), "-capture-poll-ms=300") }

func slowSecondCell() []string { return append(slowCells(), "-results=run") }

func resumesWhole(t *testing.T, sh shell, kept workflow.Scenario) {
	t.Helper()
	sh.run(0, "run", "-resume", "run")
	sh.run(0, "verify", "run")
	result := readJSON[workflow.Result](t, sh.path("run"), "raw.json")
	if !reflect.DeepEqual(result.Scenarios[0].Samples, kept.Samples) {
		t.Error("the finished cell was measured again")
	}
	if len(result.Resumes) == 0 || !result.Resumes[0].Interrupted {
		t.Errorf("the resumes are recorded as %+v", result.Resumes)
	}
}

func TestASignalCleansUpAndTheRunResumes(t *testing.T) {
	t.Parallel()
	_, sh, unchanged := occupied(t)
	var kept workflow.Scenario
	args := slowSecondCell()
	for signal, code := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		j := sh.start(args...)
		kept = measuringSecondCell(t, sh.path("run"))
		must(t, j.cmd.Process.Signal(signal))
		j.wait(code).says("interrupted", "-resume run")
		unchanged()
		noneRunning(t, sh.dir)
		args = []string{"run", "-resume=run"}
	}
	resumesWhole(t, sh, kept)
	unchanged()
}

func TestADeadMongodCostsNoFinishedCell(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	j := sh.start(slowSecondCell()...)
	kept := measuringSecondCell(t, sh.path("run"))
	must(t, running(t, sh.path("run", "work", "mongo"))[0].Kill())
	j.wait(1).says("mongod died (signal: killed)")
	noneRunning(t, sh.dir)
	resumesWhole(t, sh, kept)
}

func TestCleanAndWhatResumeRefuses(t *testing.T) {
	t.Parallel()
	d, sh, unchanged := occupied(t)
	j := sh.start(slowSecondCell()...)
	kept := measuringSecondCell(t, sh.path("run"))
	eventually(t, "there is a sandbox", func() bool {
		return slices.ContainsFunc(testkit.Databases(t, d), func(name string) bool { return strings.HasPrefix(name, "argon_br_") && name != "argon_br_stranger" })
	})
	must(t, j.cmd.Process.Signal(syscall.SIGSTOP))
	sh.run(1, "run", "-resume", "run").says("still live")
	sh.run(1, "clean", "run").says("still live")
	must(t, j.cmd.Process.Kill())
	j.wait(-1)
	noneRunning(t, sh.dir)

	sh.run(2, "run", "-resume", "run", "-sizes", "20").says(`-sizes was "20,200"`)
	for _, uri := range []string{"", testkit.Deployment(t).URI.Reveal()} {
		elsewhere := sh
		elsewhere.env = []string{"MONGODB_URI=" + uri}
		elsewhere.run(1, "run", "-resume", "run").says("another deployment")
		elsewhere.run(1, "clean", "run").says("set MONGODB_URI to that deployment")
	}
	adapter := testkit.Read(t, sh.dir, "run/work/bin/engine")
	testkit.Write(t, sh.dir, "run/work/bin/engine", adapter+"more")
	sh.run(1, "run", "-resume", "run").says("not the binary that the run built")
	testkit.Write(t, sh.dir, "run/work/bin/engine", adapter)
	sh.run(0, "clean", "run").says("removed metadata-database", "removed source-database")
	unchanged()
	resumesWhole(t, sh, kept)
	sh.run(0, append(slowSecondCell(), "-resume=run")...).says("already finished")
	sh.run(2, "run", "-resume", "run", "-sizes", "20").says(`-sizes was "20,200"`)
}

var stageNames = []string{"freeze", "build", "provision", "seed", "measure", "report", "archive"}

func TestTheStagesChain(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.run(0, append(tinyCells("freeze", "20"), "-results=run")...)
	for _, stage := range stageNames[1:] {
		sh.run(1, "verify", "run").says("unfinished")
		sh.run(0, stage, "-resume=run")
		noneRunning(t, sh.dir)
		if hasReport := exists(sh.path("run", "raw.json")); hasReport != (stage == "report" || stage == "archive") {
			t.Errorf("after %s, raw.json exists: %t", stage, hasReport)
		}
	}
	sh.run(0, "verify", "run")
}

// finishedStages counts them, and is -1 while there is no journal.
func finishedStages(t *testing.T, dir string) int {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, "work", "journal.json"))
	if err != nil {
		return -1
	}
	var journal struct {
		Finished []string `json:"finished_stages"`
	}
	must(t, json.Unmarshal(data, &journal))
	return len(journal.Finished)
}

// killDuring lets a job run in short steps until it is in a stage and ready
// holds, then kills it. It reports false if the job got past that stage first.
func killDuring(t *testing.T, j *job, dir string, stage int, ready func() bool) bool {
	t.Helper()
	eventually(t, "the run reaches "+stageNames[stage], func() bool {
		if j.failed() {
			t.Fatalf("the run failed before the kill in %s", stageNames[stage])
		}
		for range 50 {
			_ = j.cmd.Process.Signal(syscall.SIGCONT)
			time.Sleep(200 * time.Microsecond)
			_ = j.cmd.Process.Signal(syscall.SIGSTOP)
			if at := finishedStages(t, dir); at == stage && ready() || at > stage || at < 0 && exists(filepath.Join(dir, "SHA256SUMS")) {
				return true
			}
		}
		return false
	})
	_ = j.cmd.Process.Kill()
	_ = j.cmd.Wait()
	return finishedStages(t, dir) == stage
}

func TestSIGKILLInEachStage(t *testing.T) {
	t.Parallel()
	for attempt := range 5 {
		if killedInEachStage(t) {
			return
		}
		t.Logf("attempt %d: a short stage ended before the kill could land", attempt+1)
	}
	t.Fatal("the kills never landed in all seven stages")
}

func killedInEachStage(t *testing.T) bool {
	sh := newShell(t)
	dir := sh.path("run")
	has := func(name string) func() bool { return func() bool { return exists(filepath.Join(dir, name)) } }
	midway := []func() bool{has("sources"), has("work/build/tmp"), has("work/mongo/0/WiredTiger"), has("work"), has("work/cells/20-1-1.json"), has("work"), has("work")}
	var kept workflow.Scenario
	args := slowSecondCell()
	for stage, name := range stageNames {
		if !killDuring(t, sh.start(args...), dir, stage, midway[stage]) {
			return false
		}
		noneRunning(t, sh.dir)
		if args = []string{"run", "-resume=run"}; name == "measure" {
			kept = readJSON[workflow.Scenario](t, dir, "work/cells/20-1-1.json")
		}
	}
	resumesWhole(t, sh, kept)
	return true
}
