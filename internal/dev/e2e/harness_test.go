// Package e2e tests the real binary as a user runs it, on real mongod, Git and rclone.
package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/argonbench/argonbench/archive"
	_ "github.com/argonbench/argonbench/internal/cli" // so that go test's cache sees every change to the binary
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/source/gobuild"
)

var (
	// binary is argonbench, built once; scratch lasts as long as it does.
	binary, scratch string
	must            = testkit.Must
)

func TestMain(m *testing.M) { os.Exit(runTests(m)) }

func runTests(m *testing.M) int {
	if flag.Parse(); testing.Short() {
		return 0
	}
	var err error
	if scratch, err = os.MkdirTemp("", "argonbench-e2e-"); err == nil {
		defer os.RemoveAll(scratch)
		binary = filepath.Join(scratch, "argonbench")
		err = gobuild.Go{Dir: testkit.Root(), Temp: scratch}.Build(context.Background(), "./cmd/argonbench", binary)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	for _, name := range []string{"MONGODB_URI", "ARGON_ENGINE_SOURCE", "ARGON_SNAPSHOT_STORE"} {
		_ = os.Unsetenv(name) // the developer's own must never be touched
	}
	defer func() {
		if shared != nil {
			_ = shared.Close() // its folder goes with the scratch one
		}
	}()
	return m.Run()
}

// A shell runs argonbench in an empty directory of its own.
type shell struct {
	t       *testing.T
	dir     string
	env     []string
	program string
}

// newShell takes further environment as NAME=value.
func newShell(t *testing.T, env ...string) shell {
	return shell{t, t.TempDir(), env, binary}
}

var (
	shared      *mongodb.Deployment
	startShared sync.Once
)

// sharingShell is newShell for a test that needs no deployment of its own, and is spared the start of one.
func sharingShell(t *testing.T) shell {
	t.Helper()
	startShared.Do(func() {
		var err error
		shared, err = mongodb.Private{Binary: testkit.Mongod(t), Dir: filepath.Join(scratch, "mongo"), Members: 1, Log: io.Discard}.Start(t.Context())
		must(t, err)
	})
	return newShell(t, "MONGODB_URI="+shared.URI.Reveal())
}

func (s shell) path(elem ...string) string { return filepath.Join(s.dir, filepath.Join(elem...)) }

// A job is a command that has been started.
type job struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr lockedBuffer
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func (s shell) start(args ...string) *job {
	s.t.Helper()
	j := &job{t: s.t, cmd: exec.CommandContext(s.t.Context(), s.program, args...)}
	j.cmd.Dir, j.cmd.Stdout, j.cmd.Stderr = s.dir, &j.stdout, &j.stderr
	j.cmd.Env = append(j.cmd.Environ(), s.env...)
	must(s.t, j.cmd.Start())
	s.t.Cleanup(func() {
		if s.t.Failed() && j.cmd.ProcessState == nil {
			s.t.Logf("%v, which the test had not waited for, said:\n%s", args, j.output())
		}
	})
	return j
}

// run runs a command to its end, and demands that exit code.
func (s shell) run(code int, args ...string) *job {
	s.t.Helper()
	return s.start(args...).wait(code)
}

// wait demands an exit code; -1 for death by a signal.
func (j *job) wait(code int) *job {
	j.t.Helper()
	_ = j.cmd.Wait() // the code is what counts
	if got := j.cmd.ProcessState.ExitCode(); got != code {
		j.t.Fatalf("%v exited with %d, want %d\n%s", j.cmd.Args[1:], got, code, j.output())
	}
	return j
}

func (j *job) output() string { return j.stdout.String() + j.stderr.String() }

// failed reports whether a job that has not been waited for has printed an error.
func (j *job) failed() bool { return strings.Contains(j.stderr.String(), "argonbench:") }

// says demands each text somewhere in the output.
func (j *job) says(texts ...string) *job {
	j.t.Helper()
	contains(j.t, j.output(), texts...)
	return j
}

// bundle returns the directory that the last line of stdout names.
func (j *job) bundle() string {
	lines := strings.Split(strings.TrimSpace(j.stdout.String()), "\n")
	if last := lines[len(lines)-1]; !filepath.IsAbs(last) {
		return filepath.Join(j.cmd.Dir, last)
	}
	return lines[len(lines)-1]
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.3000s", part, text)
		}
	}
}

// eventually waits for something that must happen; its limit is no measure of speed.
func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting until %s", what)
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func readJSON[Value any](t *testing.T, dir, name string) (value Value) {
	t.Helper()
	must(t, json.Unmarshal([]byte(testkit.Read(t, dir, name)), &value))
	return value
}

// copyOf copies a bundle to a new directory, for a test to damage or move.
func copyOf(t *testing.T, bundle string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "copy")
	must(t, os.CopyFS(dir, os.DirFS(bundle)))
	return dir
}

// resum regenerates SHA256SUMS, as someone covering up a change would.
func resum(t *testing.T, bundle string) {
	t.Helper()
	must(t, archive.WriteChecksums(t.Context(), bundle))
}

// holdsNone demands that no file of a directory, logs included, holds any of the texts.
func holdsNone(t *testing.T, dir string, texts ...string) {
	t.Helper()
	must(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content := testkit.Read(t, "", path)
		for _, text := range texts {
			if at := strings.Index(content, text); at >= 0 {
				t.Errorf("%s holds %q: %.200q", path, text, content[max(0, at-80):])
			}
		}
		return nil
	}))
}
