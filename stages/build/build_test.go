package build

import (
	"debug/buildinfo"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/source/gobuild"
)

func TestTheAdapterModuleKeepsTheEnginesChoices(t *testing.T) {
	engine, err := modfile.Parse("go.mod", []byte(`module example.com/engine/v2
go 1.25
godebug asynctimerchan=1
tool example.com/engine/v2/cmd/gen
require example.com/a v1.0.0
exclude example.com/a v1.1.0
replace example.com/a => example.com/fork v1.0.1
replace example.com/b => ./third_party/b
`), nil)
	testkit.Must(t, err)
	text, err := adapterGoMod(engine)
	testkit.Must(t, err)
	for _, want := range []string{
		"go 1.25", "asynctimerchan=1", "exclude example.com/a v1.1.0", "example.com/a => example.com/fork v1.0.1",
		"example.com/b => ../engine/third_party/b", "example.com/engine/v2 v2.0.0", "example.com/engine/v2 => ../engine",
	} {
		if !strings.Contains(string(text), want) || strings.Contains(string(text), "tool") {
			t.Fatalf("no %q, or a tool, in:\n%s", want, text)
		}
	}
}

func TestADependencyThatTheEngineDoesNotSelectFails(t *testing.T) {
	root := t.TempDir()
	for name, content := range map[string]string{
		"engine/go.mod":     "module example.com/engine\ngo 1.26\nrequire example.com/lib v1.0.0\nreplace example.com/lib => ./old\n",
		"engine/engine.go":  "package engine\nimport _ \"example.com/lib\"",
		"engine/old/go.mod": "module example.com/lib",
		"engine/old/lib.go": "package lib",
		"engine/new/go.mod": "module example.com/lib",
		"engine/new/lib.go": "package lib",
		"adapter/main.go":   "package main\nimport _ \"example.com/engine\"\nfunc main() {}",
	} {
		testkit.Write(t, root, name, content)
	}
	engine, err := modfile.Parse("go.mod", []byte(testkit.Read(t, root, "engine/go.mod")), nil)
	testkit.Must(t, err)
	goMod, err := adapterGoMod(engine)
	testkit.Must(t, err)
	check := func(goMod string) error {
		testkit.Write(t, root, "adapter/go.mod", goMod)
		binary := filepath.Join(root, "binary")
		testkit.Must(t, gobuild.Go{Dir: filepath.Join(root, "adapter"), Temp: root}.Build(t.Context(), ".", binary))
		info, err := buildinfo.ReadFile(binary)
		testkit.Must(t, err)
		return checkDependencies(t.Context(), gobuild.Go{Dir: filepath.Join(root, "engine"), Temp: root}, info)
	}
	testkit.Must(t, check(string(goMod)))
	if err := check(strings.Replace(string(goMod), "/old", "/new", 1)); err == nil || !strings.Contains(err.Error(), `example.com/lib at "new"`) {
		t.Errorf("got %v", err)
	}
}
