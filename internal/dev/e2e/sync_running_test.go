package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/suite/filesync"
)

// Syncthing is real, and on the shipped definition but for its waits, which would take minutes.
func TestSyncthingCarriesEachEdit(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	shipped := testkit.Read(t, testkit.Root(), "internal/suite/filesync/tool/shipped/syncthing.toml")
	eager := strings.NewReplacer(`fsWatcherDelayS="10"`, `fsWatcherDelayS="0.1"`,
		"<maxConflicts>", "<pullerDelayS>0</pullerDelayS><maxConflicts>").Replace(shipped)
	must(t, os.WriteFile(sh.path("eager.toml"), []byte(eager), 0o644))
	dir := sh.run(0, "sync", "-tool", "eager.toml", "-profile", "small").bundle()
	round := readJSON[filesync.Result](t, dir, "raw.json").Tools[0].Rounds[0]
	if first := round.Steps[0]; round.Figures.Errors.Strict != 0 || first.Traffic.Uploaded < 4_107_090 || first.MS <= 0 {
		t.Errorf("%+v; %+v", round.Figures, first.Traffic)
	}
	contains(t, testkit.Read(t, dir, "report.md"), "syncthing v", "peer to peer", "no errors at the end, or after any step")
	log := strings.ToLower(testkit.Read(t, dir, "logs/eager.log"))
	contains(t, log, "tcp listener starting", "127.0.0.1")
	for _, outward := range []string{"discovery", "relay", "quic", "nat type", "nat service", "0.0.0.0", "[::]", "syncthing.net"} {
		if strings.Contains(log, outward) {
			t.Errorf("its log speaks of %s:\n%s", outward, log)
		}
	}
	holdsNone(t, dir, sh.dir)
	sh.run(0, "verify", dir)
}

func TestSyncWithAProcessThatEndsOrNeverSyncs(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	define := func(script string) []string {
		text := "version = ['echo', '1.0']\npatience_seconds = 0.01\ndaemon = ['sh', '-c', '" + script + "']\n"
		must(t, os.WriteFile(sh.path("tool.toml"), []byte(text), 0o644))
		return []string{"sync", "-profile=small", "-tool=tool.toml"}
	}
	sh.run(1, define("echo no licence; exit 7")...).says("process ended", "no licence")
	dir := sh.run(0, define("sleep 600")...).says("left the vaults wrong").bundle()
	if first := readJSON[filesync.Result](t, dir, "raw.json").Tools[0].Rounds[0].Steps[0]; !first.GaveUp {
		t.Errorf("the first step is %+v", first)
	}
}
