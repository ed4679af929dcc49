package e2e

import (
	"errors"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// checkShown draws the page that show gives for a run.
func (s shell) checkShown(dir string, firstScreen ...string) {
	s.t.Helper()
	testkit.Write(s.t, s.dir, "shown.html", s.run(0, "show", dir, "-format=html").stdout.String())
	testkit.CheckLayout(s.t, s.path("shown.html"), firstScreen...)
}

// The pages of a failure, a regression and a missed budget are drawn by the tests that make them.
func TestPagesInABrowser(t *testing.T) {
	t.Parallel()
	t.Run("passed", func(t *testing.T) {
		testkit.CheckLayout(t, filepath.Join(smokeBundle(t), "report.html"), "not Argon", "Every answer was right.")
	})
	t.Run("disturbed", func(t *testing.T) {
		dir := copyOf(t, smokeBundle(t))
		editRaw(t, dir, func(r *workflow.Result) {
			noise := r.Scenarios[0].Noise
			noise.CapacitySeconds, noise.StealSeconds = 100, 50
		})
		newShell(t).checkShown(dir, "Disturbed: 1 of 1 cell")
	})
	t.Run("lost data", func(t *testing.T) { newShell(t).checkShown(testkit.Format1(t, "sync"), "lost data") })
	t.Run("recovery", func(t *testing.T) { newShell(t).checkShown(testkit.Format1(t, "recovery"), "not Argon") })
}

func TestShowReadsALiveRun(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	live := sh.start(slowSecondCell()...)
	kept := measuringSecondCell(t, sh.path("run"))
	must(t, live.cmd.Process.Signal(syscall.SIGSTOP)) // it still holds its lock
	s := sh.summary("run")
	must(t, errors.Join(live.cmd.Process.Signal(syscall.SIGINT), live.cmd.Process.Signal(syscall.SIGCONT)))
	_ = live.cmd.Wait()
	if s.Outcome != "partial" || s.Scope != "1 of 2 cells" || s.Figures[0].Value != kept.Summaries[workflow.Import].P50 {
		t.Errorf("the summary is %+v", s)
	}
}
