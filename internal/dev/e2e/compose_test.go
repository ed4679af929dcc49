package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
)

// No image is built: this runs the bench service's own entry point and command
// on this host, against a replica set that it did not start.
func TestTheContainersCommand(t *testing.T) {
	t.Parallel()
	compose, err := exec.LookPath("docker-compose")
	if err != nil || runtime.GOOS != "linux" {
		t.Skip("needs docker-compose, and Linux as in the container")
	}
	engine := argonStandIn(t)
	config := shell{t: t, dir: testkit.Root(), program: compose}
	config.run(1, "config").says("set ARGON_ENGINE_SOURCE")
	config.env = []string{"ARGON_ENGINE_SOURCE=" + engine}
	var project struct {
		Services map[string]struct {
			Command []string
			Volumes []struct {
				Source   string
				ReadOnly bool `json:"read_only"`
			}
		}
	}
	must(t, json.Unmarshal([]byte(config.run(0, "config", "--format=json").stdout.String()), &project))
	bench := project.Services["bench"]
	if mount := bench.Volumes[0]; mount.Source != engine || !mount.ReadOnly {
		t.Errorf("the engine's mount is %+v", mount)
	}

	_, sh, unchanged := occupied(t)
	sh.program = filepath.Join(testkit.Root(), "docker", "entrypoint.sh")
	sh.env = append(sh.env, "ARGON_ENGINE_SOURCE="+engine, "PATH="+scratch+":"+os.Getenv("PATH"))
	smaller := tinyCells("", "20")[2:]
	sh.run(0, "verify", sh.run(0, append(bench.Command, smaller...)...).says("measured Argon").bundle())
	unchanged()
}
