package e2e

import (
	"encoding/json"
	"os"
	"testing"
)

func TestVaultCommands(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.run(0, "vault", "create", "notes", "-profile", "small").says("39 files")
	sh.run(0, "vault", "validate", "notes").says("0 errors")
	sh.run(0, "vault", "edit", "-case", "1", "notes").says("create Notes/idea.md")
	sh.run(1, "vault", "edit", "-case", "1", "notes").says("done already")
	sh.run(2, "vault", "edit", "-case", "0", "notes").says("from 1 to 10")
	sh.run(1, "vault", "validate", "notes").says(`extra file: "Notes/idea.md"`, "1 error;")
	sh.run(0, "vault", "validate", "notes", "-after", "1")

	sh.run(0, "vault", "create", "notes", "-profile", "small")
	sh.run(0, "vault", "edit", "notes").says("Case 10")
	must(t, os.Remove(sh.path("notes", ".argonbench-vault"))) // which makes it a replica
	sh.run(2, "vault", "validate", "notes", "-after", "10").says("pass -profile")
	sh.run(0, "vault", "validate", "notes", "-after", "10", "-profile", "small")
	sh.run(1, "vault", "create", "notes", "-profile", "small").says("-force")
	sh.run(0, "vault", "create", "notes", "-profile", "small", "-force")
}

func TestPingAndSpeedCommands(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "ACCOUNT=Basic bWU6cHc=")
	url := serveWebDAV(t, t.TempDir(), "--user", "me", "--pass", "pw")
	var got struct {
		Mean     float64   `json:"mean_ms"`
		Samples  []float64 `json:"samples_ms"`
		Upload   float64   `json:"upload_mib_s"`
		Download float64   `json:"download_mib_s"`
	}
	for _, probe := range []string{"ping", "speed"} {
		must(t, json.Unmarshal([]byte(sh.run(0, probe, url, "-json", "-header-env", "Authorization=ACCOUNT").stdout.String()), &got))
	}
	if got.Mean <= 0 || len(got.Samples) != 20 || got.Upload <= 0 || got.Download <= 0 {
		t.Errorf("got %+v", got)
	}
	sh.run(0, "ping", url).says("401", "Ping:")
	sh.run(1, "speed", url).says("401", "credentials are missing or wrong")
	sh.run(2, "speed", url, "-header-env", "Authorization=UNSET_VARIABLE").says("empty or not set")
}
