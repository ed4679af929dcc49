package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	frozenFiles    = 20_000
	frozenFileSize = 10_000 // on average

	// What freezing by hand takes: an archive, and a hash of every file.
	freezeByHand = `set -o pipefail
git archive HEAD | zstd -q -o "$1/source.tar.zst" && git ls-files -z | xargs -0 sha256sum >"$1/manifest"`
)

// freeze times the freeze command on a working tree of 20,000 files and 200 MB.
func freeze(ctx context.Context, s *session) error {
	large, small := filepath.Join(s.dir, "large"), filepath.Join(s.dir, "small")
	if err := makeRepository(ctx, large, frozenFiles); err != nil {
		return err
	}
	if err := makeRepository(ctx, small, frozenFiles/10); err != nil {
		return err
	}
	out := filepath.Join(s.dir, "out")
	var peak int64
	ours := func(repository string) timed {
		return func() (time.Duration, error) {
			defer os.RemoveAll(out)
			took, memory, err := run(ctx, exec.Command(s.binary, "freeze", "-engine", repository, "-results", out))
			peak = max(peak, memory)
			return took, err
		}
	}
	byHand := func() (time.Duration, error) {
		defer os.RemoveAll(out)
		if err := os.Mkdir(out, 0o755); err != nil {
			return 0, err
		}
		took, _, err := run(ctx, inRepository(large, "bash", "-c", freezeByHand, "bash", out))
		return took, err
	}
	if err := s.ratio("freeze 20,000 files of 200 MB, against git archive, zstd and sha256sum", 1, ours(large), byHand); err != nil {
		return err
	}
	s.memory("freeze 20,000 files of 200 MB, peak memory", peak, 150)
	return s.ratio("freeze 20,000 files, against 2,000", 12, ours(large), ours(small))
}

// makeRepository commits seeded text to a new repository, packed as a clone is.
func makeRepository(ctx context.Context, dir string, files int) error {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range files {
		path := filepath.Join(dir, fmt.Sprintf("part%d/package%d/file%d.go", i/1000, i/25, i))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, sourceText(random, 1+random.IntN(2*frozenFileSize)), 0o644); err != nil {
			return err
		}
	}
	for _, args := range [][]string{
		{"init", "-q"},
		{"-c", "core.bigFileThreshold=1", "add", "."}, // straight into a pack
		{"-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "maintenance.auto=false", "commit", "-qm", "Add files"},
	} {
		if _, _, err := run(ctx, inRepository(dir, "git", args...)); err != nil {
			return err
		}
	}
	return nil
}

// sourceText returns text that compresses about as well as source code.
func sourceText(random *rand.Rand, size int) []byte {
	lines := []string{
		"\tif err := store.Append(ctx, entry%d); err != nil {\n\t\treturn err\n\t}\n",
		"\tbranch%d := project.Branches[name]\n",
		"// Snapshot %x is read before the log is replayed.\n",
		"\ttotal += len(batch) * %d\n",
	}
	var text []byte
	for len(text) < size {
		text = fmt.Appendf(text, lines[random.IntN(len(lines))], random.Uint64())
	}
	return text[:size]
}

// inRepository returns a command that the user's Git configuration cannot reach.
func inRepository(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}
