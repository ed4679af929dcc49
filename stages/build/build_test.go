package build

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/source/frozen"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/progress"
	"github.com/argonbench/argonbench/pipeline"
	"github.com/argonbench/argonbench/stages/freeze"
)

func TestMain(m *testing.M) {
	frozen.Embedded = fstest.MapFS{"go.mod": {}} // these engines need nothing of the suite's source
	m.Run()
}

// tinyEngine is a committed engine whose adapter prints what its library says.
const tinyEngine = `
git() { command git -c user.name=Test -c user.email=test@example.invalid -c protocol.file.allow=always "$@"; }
save() { git init -q; git add -A; git commit -qm "${1-change}"; }
library() {
	mkdir -p "$1"; printf 'module example.com/lib\ngo 1.22\n' >"$1/go.mod"
	printf 'package lib\nvar Says = "%s"\n' "$2" >"$1/lib.go"
}
says() { printf '%s\npackage lib\nfunc init() { Says = "%s" }\n' "$2" "$1"; }
workspace() { printf 'go 1.22\nuse %s\nreplace example.com/lib => ./patched\n' "$1" >go.work; library patched patched; }
mkdir -p repo/` + bundle.BaselineAdapter + `; cd repo
printf 'package main\nimport "example.com/lib"\nfunc main() { print(lib.Says) }\n' >` + bundle.BaselineAdapter + `/main.go
printf 'module ` + frozen.Module + `\ngo 1.22\nrequire example.com/lib v0.0.0\nreplace example.com/lib => ./lib\n' >go.mod
library lib released; save
`

// checkout runs a script in a new tinyEngine, and returns the directory that it ends in.
func checkout(t *testing.T, script string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("sh", "-ec", "{"+tinyEngine+script+"\n} >&2; pwd")
	cmd.Dir, cmd.Stderr = t.TempDir(), &stderr
	cmd.Env = append(cmd.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GOFLAGS=")
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func freezeAndBuild(t *testing.T, engines map[bundle.Side]suite.Checkout) (*suite.Run, error) {
	t.Helper()
	dir, err := pipeline.Create(filepath.Join(t.TempDir(), "run"), []byte("{}"))
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, dir.Close()) })
	run := &suite.Run{Run: dir, Plan: suite.Plan{Engines: engines}, Progress: progress.New(io.Discard)}
	if err := freeze.Stage(run).Run(t.Context()); err != nil {
		return run, err
	}
	return run, Stage(run, suite.Suite{}).Run(t.Context())
}

const (
	withSubmodule = `git rm -qr lib; library ../lib submodule; (cd ../lib; save); git submodule add "$PWD/../lib" lib; save;`
	belowTheRoot  = `mkdir engine; git mv internal go.mod engine; (cd engine; go mod edit -replace example.com/lib=../lib); save;`
	embedding     = `printf 'package lib\nimport "embed"\n//go:embed data\nvar Data embed.FS\n' >lib/data.go; mkdir lib/data; echo 1 >lib/data/one;`
	cgoOrNot      = `says cgo '//go:build cgo' >lib/with.go;`
)

func TestTheBinaryIsWhatGoBuildWouldMake(t *testing.T) {
	for name, c := range map[string]struct{ script, ref, settings, want string }{
		"a workspace":              {script: `workspace .`, want: "patched"},
		"a committed workspace":    {script: `workspace .; save; rm go.work`, ref: "HEAD", want: "patched"},
		"a workspace for others":   {script: `workspace ./patched; echo go.work >.gitignore`, want: "released"},
		"a workspace above":        {script: belowTheRoot + `workspace ./engine; cd engine`, want: "patched"},
		"a patched vendor":         {script: `go mod vendor; says patched >vendor/example.com/lib/patch.go`, want: "patched"},
		"only vendored":            {script: `mv lib ..; go mod edit -replace example.com/lib=../lib; go mod vendor; rm -r ../lib`, want: "released"},
		"a submodule":              {script: withSubmodule + `says edited >lib/edit.go`, ref: "HEAD", want: "submodule"},
		"an edited submodule":      {script: withSubmodule + `says edited >lib/edit.go`, want: "edited"},
		"a sibling":                {script: belowTheRoot + `cd engine`, ref: "HEAD", want: "released"},
		"a tag":                    {script: `says fast '//go:build fast' >lib/fast.go`, settings: "tags=fast", want: "fast"},
		"cgo turned off":           {script: cgoOrNot, settings: "CGO_ENABLED=0", want: "released"},
		"ignored and not compiled": {script: `echo 'x*' >.gitignore; says x >lib/x_test.go; says x >lib/x_plan9.go; : >lib/x.log`, want: "released"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run, err := freezeAndBuild(t, map[bundle.Side]suite.Checkout{
				bundle.Subject: {Path: checkout(t, c.script), Ref: c.ref, Build: c.settings},
			})
			testkit.Must(t, err)
			if got, err := exec.Command(run.Adapter(bundle.Subject)).CombinedOutput(); err != nil || string(got) != c.want {
				t.Errorf("the binary says %q (%v), want %q", got, err, c.want)
			}
			if p := run.Provenance; p.BuildSettings != c.settings || !strings.Contains(p.Build.Method, c.settings) {
				t.Errorf("recorded %q and %q", p.BuildSettings, p.Build.Method)
			}
		})
	}
}

func TestOtherCodeIsNeverBuiltInSilence(t *testing.T) {
	const pointer = `printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 9\n' 1`
	for want, script := range map[string]string{
		"obeys go.work, which Git ignores":         `workspace .; echo go.work >.gitignore`,
		"a go.work outside the checkout":           `cd ..; workspace ./repo; cd repo`,
		"vendor/modules.txt, which Git ignores":    `go mod vendor; echo vendor >.gitignore`,
		"../lib, which is outside the checkout":    `mv lib ..; go mod edit -replace example.com/lib=../lib`,
		"an absolute path":                         `go mod edit -replace "example.com/lib=$PWD/lib"`,
		"lib/init_gen.go is ignored by Git":        `echo '*_gen.go' >.gitignore; says generated >lib/init_gen.go`,
		"lib/gen is ignored by Git":                `echo gen >.gitignore; mkdir lib/gen; echo 'package gen' >lib/gen/a.go; echo 'package lib; import _ "example.com/lib/gen"' >lib/b.go`,
		"lib/data/two is ignored by Git":           embedding + `echo two >.gitignore; echo 2 >lib/data/two`,
		"lib/data/big is a Git LFS pointer":        embedding + pointer + ` >lib/data/big`,
		"lib/link.go is a symlink that leads out":  `says outside >../outside.go; ln -s ../../outside.go lib/link.go`,
		"lib is a submodule that is not checked":   withSubmodule + `git submodule deinit -f lib`,
		"files that need it: give -build CGO_ENAB": cgoOrNot,
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			_, err := freezeAndBuild(t, map[bundle.Side]suite.Checkout{bundle.Subject: {Path: checkout(t, script)}})
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestTheCommitsBetweenTwoSidesAreRecorded(t *testing.T) {
	t.Parallel()
	dir := checkout(t, `git tag base; for i in $(seq 52); do git commit -q --allow-empty -m "step $i"; done`)
	run, err := freezeAndBuild(t, map[bundle.Side]suite.Checkout{
		bundle.Subject: {Path: dir}, bundle.Base: {Path: dir, Ref: "base"},
	})
	testkit.Must(t, err)
	newest := bundle.Commit{Hash: testkit.Git(t, dir, "rev-parse", "--short=12", "HEAD"), Subject: "step 52"}
	if p := run.Provenance; len(p.Commits) != 50 || p.Commits[0] != newest || p.MoreCommits != 2 {
		t.Errorf("got %v and %d more", p.Commits, p.MoreCommits)
	}
}

func TestAToolchainThatCannotBeHadIsTheSourcesFault(t *testing.T) {
	t.Setenv("GOTOOLCHAIN", "local")
	_, err := freezeAndBuild(t, map[bundle.Side]suite.Checkout{
		bundle.Subject: {Path: checkout(t, `go mod edit -go=1.999`)},
	})
	if !errors.Is(err, suite.ErrNoBuild) || !strings.Contains(err.Error(), "it needs Go 1.999 or later") {
		t.Errorf("got %v", err)
	}
}

func TestBothSidesGetOneToolchain(t *testing.T) {
	older, newer := &tree{toolchain: "go1.26.6"}, &tree{toolchain: "go1.26.11"}
	shared := shareToolchain([]*tree{older, newer})
	if got := []string{shared, older.module.Toolchain, newer.module.Toolchain}; !slices.Equal(got, []string{"go1.26.11", "go1.26.11", ""}) {
		t.Errorf("got %q", got)
	}
	builtWith := func(version string) *bundle.Build {
		return &bundle.Build{GoVersion: "go version " + version + " " + runtime.GOOS + "/" + runtime.GOARCH}
	}
	p := &bundle.Provenance{Build: builtWith("go1.26.6"), BaseBuild: builtWith("go1.26.6")}
	testkit.Must(t, checkOneToolchain(p))
	if p.Build = builtWith("go1.26.11"); checkOneToolchain(p) == nil {
		t.Error("two toolchains were accepted")
	}
}
