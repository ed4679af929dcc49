package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/argonbench/argonbench/internal/engine/protocol"
)

// hungAdapter is the name under which the test binary is an adapter, as it gets no argument.
const hungAdapter = "hung-adapter"

type hungEngine struct{ protocol.Engine }

func (hungEngine) Fork(context.Context, string, string) (string, error) { select {} }

func init() {
	if filepath.Base(os.Args[0]) == hungAdapter {
		protocol.Main(func(context.Context, string, string) (protocol.Engine, error) { return hungEngine{}, nil })
		os.Exit(0)
	}
}

func TestAHungEngineIsEndedAndItsStacksAreKept(t *testing.T) {
	dir := t.TempDir()
	self, _ := os.Executable()
	log, err := os.Create(filepath.Join(dir, "log"))
	if err := cmp.Or(err, os.Symlink(self, filepath.Join(dir, hungAdapter))); err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	p, err := Start(t.Context(), Options{Binary: filepath.Join(dir, hungAdapter), Log: log, Patience: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Kill()
	if p.GOMAXPROCS != 7 {
		t.Errorf("the report would state a GOMAXPROCS of 7, and the engine has %d", p.GOMAXPROCS)
	}

	p.patience = 500 * time.Millisecond
	if _, _, err := p.Fork(t.Context(), "main", "fork"); err == nil || !strings.Contains(err.Error(), "hung: no answer to Fork") {
		t.Errorf("the call gave: %v", err)
	}
	if _, _, err := p.Fork(t.Context(), "main", "other"); err == nil || !strings.Contains(err.Error(), "hung") {
		t.Errorf("another worker is told: %v", err)
	}
	select {
	case <-p.Done():
	default:
		t.Error("the engine lives on")
	}
	if stacks, _ := os.ReadFile(log.Name()); !strings.Contains(string(stacks), "SIGQUIT") || !strings.Contains(string(stacks), "goroutine ") {
		t.Errorf("its log has no stacks:\n%s", stacks)
	}
}
