package git

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/sys/proc"
)

// Scripts run after this, so that each fits on a line or two.
const shellFunctions = `
save() { git add -A; git commit -qm "${1-change}"; }
put() { for f; do mkdir -p "$(dirname "$f")"; echo "$f" >>"$f"; done; }
reclone() { mv "$PWD" "$HOME/origin"; cd "$HOME"; git clone -q "$@" "file://$HOME/origin" repo; cd repo; }
`

const history = `git init -q --template= -b main; mkdir .git/info
put app.go lib/a.go lib/deep/b.go; printf '*.out\n/bin/\n' >.gitignore; save first
put lib/a.go; save second
put NOTES; save third`

// template is a repository with that history.
var template string

func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") || name == "XDG_CONFIG_HOME" {
			must(0, os.Unsetenv(name))
		}
	}
	template = must(os.MkdirTemp("", "template"))
	defer os.RemoveAll(template)
	for name, value := range map[string]string{
		"HOME": template, "GIT_CONFIG_SYSTEM": os.DevNull, "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C",
		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.invalid", "GIT_AUTHOR_DATE": "1750000000 +0000",
		"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.invalid", "GIT_COMMITTER_DATE": "1750000000 +0000",
	} {
		must(0, os.Setenv(name, value))
	}
	must(shell(template, history))
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// shell runs a script in dir, and returns its output without the last newline.
func shell(dir, script string, args ...string) (string, error) {
	var out strings.Builder
	var tail proc.Tail
	cmd := exec.Command("sh", append([]string{"-ec", shellFunctions + script, "sh"}, args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &tail
	if _, err := proc.Run(context.Background(), cmd); err != nil {
		return "", tail.Explain(err)
	}
	return strings.TrimSuffix(out.String(), "\n"), nil
}

// prepare copies the template to ~/repo in a new home, and runs script there. It
// returns the directory that the script ends in. Status 77 skips the test.
func prepare(t *testing.T, script string) string {
	t.Helper()
	home := must(filepath.EvalSymlinks(t.TempDir()))
	t.Setenv("HOME", home)
	must(0, os.CopyFS(home+"/repo", os.DirFS(template)))
	dir, err := shell(home+"/repo", "{ :\n"+script+"\n} >&2; pwd")
	if err != nil && strings.Contains(err.Error(), "exit status 77") {
		t.Skip("this Git or this system cannot set the case up")
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func open(t *testing.T, dir string) *Repo {
	r := must(Open(dir))
	t.Cleanup(r.Close)
	return r
}

func freeze(ctx context.Context, dir, ref string) (Snapshot, error) {
	r, err := Open(dir)
	if err != nil {
		return Snapshot{}, err
	}
	defer r.Close()
	return r.Freeze(ctx, ref, archive.Store{})
}

func paths(s Snapshot) (names []string) {
	for _, file := range s.Manifest {
		names = append(names, file.Path)
	}
	return names
}

// splitNames sorts what Git prints with -z.
func splitNames(out string) []string {
	names := strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
	slices.Sort(names)
	return slices.Compact(names)
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}
