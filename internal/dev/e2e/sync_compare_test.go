package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/suite/filesync"
)

// pluginBuild copies the project's own plugin to NAME/dist, with texts of its code replaced.
// It returns the definition, which is the same for every build.
func pluginBuild(sh shell, name string, oldAndNew ...string) string {
	dir := sh.path(name, "dist")
	must(sh.t, os.CopyFS(dir, os.DirFS(examplePlugin(""))))
	code := testkit.Read(sh.t, dir, "main.js")
	for i := 0; i < len(oldAndNew); i += 2 {
		contains(sh.t, code, oldAndNew[i])
	}
	must(sh.t, os.WriteFile(filepath.Join(dir, "main.js"), []byte(strings.NewReplacer(oldAndNew...).Replace(code)), 0o644))
	return filepath.Join(dir, "plugin.toml")
}

// Two blocks give no verdict. The contest's own tests show how counts come to one.
func TestCompareSeesAPluginsExtraRequestsAndResumes(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	const reconcile = "async #reconcile() {"
	before, chatty := pluginBuild(sh, "old"), pluginBuild(sh, "new", reconcile, reconcile+" await this.#listThere('', new Map());")
	killed := sh.start("compare", "-base-tool", before, "-tool", chatty, "-gate", "counts", "-blocks", "2", "-results", "run")
	eventually(t, "a block is kept", func() bool { return exists(sh.path("run/work/cells/block1.json")) || killed.failed() })
	must(t, killed.cmd.Process.Kill())
	killed.wait(-1)
	sh.run(0, "show", "run")
	dir := sh.run(4, "compare", "-resume", "run").says("block 1: kept", "No verdict.").bundle()
	tools := readJSON[filesync.Comparison](t, dir, "raw.json").Tools
	listings := func(tool filesync.ToolResult) int { return tool.Rounds[0].Steps[2].Traffic.Requests["PROPFIND"] }
	if before, after := listings(tools[0]), listings(tools[1]); before == 0 || after <= before {
		t.Errorf("a daily sync lists %d folders, and with the second listing %d", before, after)
	}
	testkit.CheckLayout(t, filepath.Join(dir, "report.html"), "headless host, not Obsidian")
	holdsNone(t, dir, sh.dir)
	sh.run(0, "verify", dir)
	sh.run(2, "reproduce", dir, "-tool", chatty).says("-base-tool FILE")
}

func TestCompareOfToolsRefusesBadOptionsBeforeAnyWork(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	for options, want := range map[string]string{
		"-tool=rclone":                                    "each take one",
		"-base-tool=rclone -tool=guided":                  "each take one",
		"-base-tool=rclone,unison -tool=rclone":           "each take one",
		"-base-tool=rclnoe -tool=rclone":                  "-base-tool: rclnoe is no file",
		"-base-tool=rclone -tool=rclone -engine=.":        "-engine",
		"-base-tool=rclone -tool=rclone -blocks=0":        "-blocks must",
		"-base-tool=rclone -tool=rclone -pass-percent=1":  "-regress-percent",
		"-base-tool=rclone -tool=syncthing -gate=upload":  "whole_vault, daily_edit",
		"-base-tool=rclone -tool=syncthing -gate=counts":  "would judge nothing",
		"-base-tool=rclone -tool=rclone -gate=counts,all": "alone",
	} {
		if sh.run(2, strings.Fields("compare "+options)...).says(want); exists(sh.path("results")) {
			t.Errorf("%s began a run", options)
		}
	}
}
