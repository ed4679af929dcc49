package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// firstRelease is the commit whose first run is the reference.
const firstRelease = "b196086"

// firstSmoke times "go tool mage smoke" as a newcomer meets it, with nothing downloaded,
// compiled or installed. Each run takes minutes, so there are two of each, as A B B A.
func firstSmoke(ctx context.Context, s *session) error {
	if _, err := exec.LookPath("mongod"); err == nil {
		return errors.New("mongod is on PATH, so its install would not be timed")
	}
	took := map[string]time.Duration{}
	for _, rev := range []string{"HEAD", firstRelease, firstRelease, "HEAD"} {
		once, err := smokeWithEmptyCaches(ctx, filepath.Join(s.dir, "new"), rev)
		if err != nil {
			return fmt.Errorf("at %s: %w", rev, err)
		}
		fmt.Fprintf(os.Stderr, "a first smoke at %s took %.0f s\n", rev, once.Seconds())
		took[rev] += once / 2
	}
	s.report("a first `go tool mage smoke`, against the first release's", 0.8, took["HEAD"], took[firstRelease])
	return nil
}

func smokeWithEmptyCaches(ctx context.Context, dir, rev string) (time.Duration, error) {
	defer os.RemoveAll(dir)
	clone := filepath.Join(dir, "clone")
	for _, args := range [][]string{{"clone", "--quiet", ".", clone}, {"-C", clone, "checkout", "--quiet", rev}} {
		if _, _, err := run(ctx, exec.Command("git", args...)); err != nil {
			return 0, err
		}
	}
	cmd := exec.Command("go", "tool", "mage", "smoke")
	// -modcacherw lets the folder be removed. The other variables are as a newcomer has them.
	cmd.Dir, cmd.Env = clone, append(os.Environ(), "GOFLAGS=-modcacherw", "CGO_ENABLED=", "MONGODB_URI=", "ARGON_ENGINE_SOURCE=")
	for _, cache := range []string{"GOCACHE", "GOMODCACHE", "XDG_CACHE_HOME", "MAGEFILE_CACHE", "CONDA_PKGS_DIRS"} {
		cmd.Env = append(cmd.Env, cache+"="+filepath.Join(dir, cache))
	}
	took, _, err := run(ctx, cmd)
	return took, err
}
