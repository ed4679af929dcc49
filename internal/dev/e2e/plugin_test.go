package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/suite/filesync"
	"github.com/argonbench/argonbench/internal/suite/filesync/host"
)

// examplePlugin returns the path of a file of the project's own plugin.
func examplePlugin(name string) string {
	return filepath.Join(testkit.Root(), host.SourceDir, "example", name)
}

func TestPluginRunsTheRoutineAndTheHazardsOnTheHost(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	dir := sh.run(0, "sync", "-tool", examplePlugin("on-change.toml"), "-profile", "small", "-hazards").bundle()
	plugin := readJSON[filesync.Result](t, dir, "raw.json").Tools[0]
	round := plugin.Rounds[0]
	// This definition makes it trust a file's size and time.
	if got := notPassed(plugin); got != "same-size-and-time-edit: lost data" || round.Figures.Errors.Strict != 0 {
		t.Errorf("%s; %+v", got, round.Figures)
	}
	if created := round.Steps[2].Traffic; created.Uploaded != 1024 || created.Requests["PUT"] != 1 {
		t.Errorf("one new note of 1 KiB moved %+v", created)
	}
	if want := fmt.Sprintf("%x", sha256.Sum256([]byte(testkit.Read(t, "", examplePlugin("main.js"))))); plugin.SHA256 != want {
		t.Errorf("main.js is recorded as %s, not %s", plugin.SHA256, want)
	}
	if strings.Contains(testkit.Read(t, dir, "report.md"), host.StartedByHand) {
		t.Error("the plugin did not sync on change")
	}
	testkit.CheckLayout(t, filepath.Join(dir, "report.html"), "headless host, not Obsidian")
	holdsNone(t, dir, sh.dir, examplePlugin(""), "class ExampleSync")
	sh.run(0, "verify", dir)
}

func TestPluginIsStartedByItsCommandAndSignsIn(t *testing.T) {
	t.Parallel()
	const password = "correct horse, battery"
	url := serveWebDAV(t, t.TempDir(), "--user", "me", "--pass", password)
	sh := newShell(t, "WEBDAV_USER=me", "WEBDAV_PASSWORD="+password)
	dir := sh.run(0, "sync", "-tool", examplePlugin("plugin.toml"), "-profile", "small", "-remote", url).bundle()
	contains(t, testkit.Read(t, dir, "report.md"), host.StartedByHand, "sync-now", "no errors at the end, or after any step")
	holdsNone(t, dir, password, url)
	sh.run(2, "reproduce", dir, "-remote", url).says("-tool")
}

func TestPluginThatCannotRunIsToldWhy(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.run(1, "sync", "-tool", examplePlugin(""), "-profile", "small").says("nothing says how the plugin example-sync syncs")
	definition := fmt.Sprintf("plugin = %q\ncommand = 'sync'\n", examplePlugin(""))
	must(t, os.WriteFile(sh.path("typo.toml"), []byte(definition), 0o644))
	sh.run(1, "sync", "-tool", "typo.toml", "-profile", "small").says(`no command "sync"; its commands are: sync-now`)
}
