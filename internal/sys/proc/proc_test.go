package proc

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestKillEndsDescendantsToo(t *testing.T) {
	output, held, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("sh", "-c", "trap '' TERM; sleep 600 & echo ready; wait")
	cmd.Stdout = held
	p, err := Start(cmd)
	if err := errors.Join(err, held.Close()); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewReader(output)
	if _, err := lines.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	if p.Stop(syscall.SIGTERM, 50*time.Millisecond) {
		t.Error("a process that ignores the signal was said to have stopped")
	}
	// The pipe ends only when the grandchild, which also holds it, is gone.
	_ = output.SetDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadAll(lines); err != nil {
		t.Errorf("the grandchild lives on: %v", err)
	}
}

func TestTailKeepsWholeLastLines(t *testing.T) {
	var tail Tail
	_, _ = io.WriteString(&tail, strings.Repeat("x", tailBytes)+"\nlast\n")
	if got := tail.Explain(errors.New("died")).Error(); got != "died; its output ended:\n    last" {
		t.Error(got)
	}
}

func TestAQuotedPathSurvivesAShell(t *testing.T) {
	for _, path := range []string{"results/run-1", "a run", "it's $HOME; `x` *", "~/x", "résultats", "a\nb"} {
		if out, err := exec.Command("/bin/sh", "-c", "printf %s "+QuotePath(path)).Output(); string(out) != path {
			t.Errorf("%s gives %q (%v)", QuotePath(path), out, err)
		}
	}
	if got := QuotePath("-run"); got != "./-run" {
		t.Errorf("a path that looks like a flag is written %s", got)
	}
}
