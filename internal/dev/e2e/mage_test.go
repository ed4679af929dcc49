package e2e

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
)

func TestMageTargets(t *testing.T) {
	t.Parallel()
	checkout, dir := testkit.SuiteCheckout(t), filepath.Join(t.TempDir(), "a run")
	// With these flags the packages that the binary was built from are in the build cache already.
	sh := shell{t: t, dir: checkout, program: "go", env: []string{"GOFLAGS=-trimpath", "CGO_ENABLED=0"}}
	mage := func(args ...string) *job { return sh.start(append([]string{"tool", "mage"}, args...)...) }

	mage("smoke", "-flags=-sizes 0").wait(2).says("-sizes must be at least 1")

	// Mage does not pass signals on, so the run must notice by itself that it is alone.
	flags := "-flags=" + strings.Join(slowCells()[1:], " ")
	j := mage("run", "-results="+dir, flags)
	measuringSecondCell(t, dir)
	must(t, j.cmd.Process.Signal(syscall.SIGKILL))
	j.wait(-1).says("the process above this one has ended")
	noneRunning(t, dir)

	mage("archive", "-resume="+dir).wait(0).says("depth 1: kept")
	mage("verify", dir, "-engine=.", "-flags=-expect-suite-commit '"+testkit.Git(t, checkout, "rev-parse", "HEAD")+"'").wait(0)
}
