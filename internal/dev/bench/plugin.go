package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/suite/filesync/dav"
	"github.com/argonbench/argonbench/internal/suite/filesync/host"
	"github.com/argonbench/argonbench/internal/suite/filesync/tool"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

const (
	operationsPerJob = 2000 // as in the scripts
	largeFile        = 100 << 20
)

// A hostRig runs the jobs of the scripts in the host's folder bench.
type hostRig struct {
	launcher *host.Launcher
	node     host.Node
	setup    tool.Setup
	scripts  string
}

// pluginArea shows what the plugin host adds to a plugin's own work.
func pluginArea(ctx context.Context, s *session) error {
	remote, local := filepath.Join(s.dir, "remote"), filepath.Join(s.dir, "vault")
	files := vault.NewTree()
	files.Put("note", vault.Noise(1, 1<<10))
	files.Put("large", vault.Noise(2, largeFile))
	for _, dir := range []string{remote, local} {
		if err := cmp.Or(os.Mkdir(dir, 0o755), files.Write(ctx, dir)); err != nil {
			return err
		}
	}
	service, err := dav.Serve(dav.Loopback, remote)
	if err != nil {
		return err
	}
	defer service.Close()
	rig, err := newHostRig(ctx, tool.Setup{
		Vault: local, Scratch: filepath.Join(s.dir, "scratch"), Log: io.Discard,
		Remote: tool.Remote{URL: "http://" + service.Address() + "/"},
	})
	if err != nil {
		return err
	}
	return errors.Join(
		rig.added(ctx, s, "requests", "a request"), rig.added(ctx, s, "files", "a file operation"),
		rig.copies(ctx, s, "upload"), rig.copies(ctx, s, "download"))
}

func newHostRig(ctx context.Context, setup tool.Setup) (r hostRig, err error) {
	source, err := filepath.Abs(host.SourceDir)
	if err != nil {
		return r, err
	}
	r = hostRig{setup: setup, scripts: filepath.Join(source, "bench")}
	if r.node, err = host.FindNode(ctx, log.Printf); err != nil {
		return r, err
	}
	r.launcher, err = host.Find(ctx, tool.Definition{
		Name: "bench", Plugin: filepath.Join(source, "example"), Script: filepath.Join(r.scripts, "hosted.cjs"),
	}, log.Printf)
	return r, err
}

// added reports how much longer one operation takes through the host than in bare Node.
func (r hostRig) added(ctx context.Context, s *session, job, what string) error {
	var hosted, bare []time.Duration
	for range rounds {
		a, err := r.hosted(ctx, job)
		b, bareErr := r.bare(ctx, job)
		if err := errors.Join(err, bareErr); err != nil {
			return fmt.Errorf("%s: %w", job, err)
		}
		hosted, bare = append(hosted, a), append(bare, b)
	}
	each := func(times []time.Duration) float64 { return median(times).Seconds() * 1000 / operationsPerJob }
	a, b := each(hosted), each(bare)
	s.row("what the plugin host adds to "+what, fmt.Sprintf("%.2f ms (%.2f ms - %.2f ms)", a-b, a, b), "1 ms", a-b <= 1)
	return nil
}

// copies reports how far the process's memory grows as it moves the large file, in its sizes.
func (r hostRig) copies(ctx context.Context, s *session, job string) error {
	if _, err := r.hosted(ctx, job); err != nil {
		return fmt.Errorf("%s: %w", job, err)
	}
	text, err := os.ReadFile(filepath.Join(r.setup.Vault, "grew"))
	grew, parseErr := strconv.ParseFloat(string(text), 64)
	if err := cmp.Or(err, parseErr); err != nil {
		return err
	}
	s.row("copies of a 100 MiB file that it holds, to "+job, fmt.Sprintf("%.2f", grew/largeFile), "2", grew <= 2*largeFile)
	return nil
}

// hosted does a job in a new process of the host.
func (r hostRig) hosted(ctx context.Context, job string) (time.Duration, error) {
	if err := os.WriteFile(filepath.Join(r.setup.Vault, "job"), []byte(job), 0o644); err != nil {
		return 0, err
	}
	device, err := r.launcher.Open(ctx, r.setup)
	if err != nil {
		return 0, err
	}
	took, err := device.Sync(ctx, tool.Turn{})
	return took, errors.Join(err, device.Close())
}

func (r hostRig) bare(ctx context.Context, job string) (time.Duration, error) {
	var out strings.Builder
	cmd := exec.Command(r.node.Path, filepath.Join(r.scripts, "bare.cjs"), job, r.setup.Remote.URL)
	cmd.Dir, cmd.Stdout = r.setup.Vault, &out
	if _, _, err := run(ctx, cmd); err != nil {
		return 0, err
	}
	return time.ParseDuration(strings.TrimSpace(out.String()))
}
