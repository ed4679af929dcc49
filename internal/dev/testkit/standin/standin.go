// Package standin gives tests something to drive in place of Obsidian, which
// needs a desktop. It runs the driver's real JavaScript, in Node.js.
package standin

import (
	"bufio"
	_ "embed" // for the scripts
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/argonbench/argonbench/internal/sys/proc"
)

var (
	//go:embed obsidian.js
	appScript []byte
	//go:embed obsidian.sh
	commandScript []byte
)

// Settings say what the two vaults have, and what goes wrong.
type Settings struct {
	Installed, Enabled []string
	Disabled           bool     // the command-line interface is turned off
	SyncFails          bool     // each sync fails
	DefaultFolders     bool     // each vault syncs with a remote folder of its own name
	SilentOnce         []string // commands whose first call is never answered
}

// An App is a running stand-in.
type App struct {
	PATH              string // with the obsidian command first
	Original, Replica string
}

// Start starts a stand-in with two empty vaults, until the test ends. With no
// node on PATH it skips the test, or fails it if CI is set.
func Start(t *testing.T, settings Settings) App {
	t.Helper()
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") == "" {
		t.Skip("the stand-in for Obsidian needs node on PATH")
	}
	dir := t.TempDir()
	app := App{dir + ":" + os.Getenv("PATH"), filepath.Join(dir, "my original"), filepath.Join(dir, "my replica")}
	text, err := json.Marshal(settings)
	for _, vault := range []string{app.Original, app.Replica} {
		err = errors.Join(err, os.MkdirAll(vault+"/.obsidian", 0o755), os.WriteFile(vault+"/.obsidian/standin.json", text, 0o644))
	}
	program := filepath.Join(dir, "app.js")
	err = errors.Join(err, os.WriteFile(program, appScript, 0o644), os.WriteFile(filepath.Join(dir, "obsidian"), commandScript, 0o755))
	cmd := exec.Command("node", program, app.Original, app.Replica)
	cmd.Stderr = t.Output()
	out, pipeErr := cmd.StdoutPipe()
	if err := errors.Join(err, pipeErr); err != nil {
		t.Fatal(err)
	}
	process, err := proc.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(process.Kill)
	if !bufio.NewScanner(out).Scan() {
		t.Fatal("the stand-in ended before it was ready")
	}
	return app
}
