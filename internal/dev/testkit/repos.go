package testkit

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/source/frozen"
)

// packageDir is where go test starts a test binary, noted before any test can leave it.
var packageDir, _ = os.Getwd()

// Root returns the directory of this checkout of argonbench. It looks for
// go.mod, because under -trimpath a source file does not know its own path.
func Root() string {
	for dir := packageDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	panic("the tests must run inside the checkout, and there is no go.mod above " + packageDir)
}

// Git runs git in dir, apart from the user's configuration, and returns its output.
func Git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.invalid"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Commit commits everything in dir, making it a repository if need be, and returns the hash.
func Commit(t *testing.T, dir, message string) string {
	t.Helper()
	Git(t, dir, "init", "-q", "-b", "main")
	Git(t, dir, "add", "-A")
	Git(t, dir, "commit", "-q", "--allow-empty", "-m", message)
	return Git(t, dir, "rev-parse", "HEAD")
}

// Write writes a file below dir, with any folders that it needs.
func Write(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(t, os.WriteFile(path, []byte(content), 0o644))
}

// Read returns the content of a file below dir.
func Read(t *testing.T, dir, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	Must(t, err)
	return string(content)
}

// Replace replaces the first before in a file, which must have one.
func Replace(t *testing.T, dir, name, before, after string) {
	t.Helper()
	content := Read(t, dir, name)
	if !strings.Contains(content, before) {
		t.Fatalf("%s does not hold %q", name, before)
	}
	Write(t, dir, name, strings.Replace(content, before, after, 1))
}

// Must ends the test on an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// SuiteCheckout returns a new Git repository with the suite's source in one commit.
func SuiteCheckout(t *testing.T) string {
	t.Helper()
	return checkoutOf(t, ".")
}

// BaselineCheckout is SuiteCheckout with only what the baseline's adapter is built from.
// As -engine it means that baseline, which a test may then change.
func BaselineCheckout(t *testing.T) string {
	t.Helper()
	return checkoutOf(t, "go.mod", "go.sum", "internal/engine/baseline", "internal/engine/protocol")
}

func checkoutOf(t *testing.T, paths ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, path := range paths {
		Must(t, fs.WalkDir(os.DirFS(Root()), path, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err == nil && entry.IsDir() && (name == ".git" || name == "results"):
				return fs.SkipDir
			case err == nil && !entry.IsDir() && frozen.InSuite(name):
				Write(t, dir, name, Read(t, Root(), name))
			}
			return err
		}))
	}
	Commit(t, dir, "the suite")
	return dir
}

// PlantedEngine returns a checkout whose baseline has a fault. Its adapter is
// the Go file given, with the text FAULT in it replaced by the fault's name.
func PlantedEngine(t *testing.T, adapterFile, fault string) string {
	t.Helper()
	dir := BaselineCheckout(t)
	Write(t, dir, bundle.BaselineAdapter+"/main.go", strings.Replace(Read(t, ".", adapterFile), "FAULT", fault, 1))
	return dir
}
