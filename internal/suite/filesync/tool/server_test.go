package tool

import (
	"errors"
	"io"
	"net"
	"os/exec"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/sys/proc"
)

func TestAHubThatEndsIsReported(t *testing.T) {
	c := clientOf(t, "sync = ['true', '{port}']\nhub = ['sh', '-c', 'echo no licence; exit 1']", io.Discard)
	_, _, err := c.tool.StartHub(t.Context(), t.TempDir(), c.setup.Scratch, io.Discard)
	if err == nil || !strings.Contains(err.Error(), "no licence") {
		t.Errorf("got %v", err)
	}
}

func TestAnotherProcessOnThePortIsNotTakenForTheHub(t *testing.T) {
	stranger, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer stranger.Close()
	hub, err := proc.Start(exec.Command("sleep", "600"))
	if err != nil {
		t.Fatal(err)
	}
	defer hub.Kill()
	if err := AwaitListening(t.Context(), hub, stranger.Addr().(*net.TCPAddr).Port); !errors.Is(err, errStranger) {
		t.Errorf("got %v", err)
	}
}
