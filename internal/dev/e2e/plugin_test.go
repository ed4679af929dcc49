package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

func TestPluginRunsTheRoutineOnTheHost(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	dir := sh.run(0, "sync", "-tool", examplePlugin("on-change.toml"), "-profile", "small", "-mobile").bundle()
	plugin := readJSON[filesync.Result](t, dir, "raw.json").Tools[0]
	round := plugin.Rounds[0]
	if round.Figures.Errors.Strict != 0 || plugin.Bytes == 0 || *plugin.Features.HiddenFiles {
		t.Errorf("%+v; %+v", round.Figures, plugin.Features)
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

func TestAuditFindsAPluginsLossAndNoneInTheReference(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	careless := pluginBuild(sh, "careless", "if ((await this.#versionHere(path)) !== listed.here) return;", "")
	sh.run(1, "audit", "-tool", careless, "-replay", "hold-download-edit", "-results", "run").says("a text is lost", "it in neither")
	dir := sh.run(0, "audit", "-tool", examplePlugin("plugin.toml"), "-replay", "run/audit.steps").says("example lost nothing").bundle()
	holdsNone(t, dir, sh.dir)
	sh.run(0, "verify", dir)
}

func TestPluginIsStartedByItsCommandAndSignsIn(t *testing.T) {
	t.Parallel()
	const password = "correct horse, battery"
	url := serveWebDAV(t, t.TempDir(), "--user", "me", "--pass", password)
	sh := newShell(t, "WEBDAV_USER=me", "WEBDAV_PASSWORD="+password)
	dir := sh.run(0, "audit", "-tool", examplePlugin("plugin.toml"), "-replay", "deleted-note", "-remote", url).says("example lost nothing").bundle()
	if audit := readJSON[filesync.Audit](t, dir, "raw.json"); audit.Tried.FailedLoudly > 0 || !slices.Contains(audit.Tool.Deviations, host.StartedByHand) {
		t.Errorf("%+v; %+v", audit.Tried, audit.Tool)
	}
	holdsNone(t, dir, password, url)
	sh.run(2, "reproduce", dir, "-remote", url).says("-tool")
}

func TestPluginThatCannotRunIsToldWhy(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.run(1, "sync", "-tool", examplePlugin(""), "-profile", "small").says("nothing says how the plugin example-sync syncs")
	sh.run(1, "sync", "-tool", examplePlugin("plugin.toml"), "-profile", "small", "-protocol", "s3").says("no {bucket}")
	definition := fmt.Sprintf("plugin = %q\ncommand = 'sync'\n", examplePlugin(""))
	must(t, os.WriteFile(sh.path("typo.toml"), []byte(definition), 0o644))
	sh.run(1, "audit", "-tool", "typo.toml", "-replay", "deleted-note").says(`no command "sync"; its commands are: sync-now`)
}
