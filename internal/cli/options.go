package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/source/gobuild"
	"github.com/argonbench/argonbench/internal/suite"
)

const engineVariable = "ARGON_ENGINE_SOURCE"

// A localValue is a flag that only makes sense on this host. It reaches the
// suite through Plan.Local, and stays out of the bundle.
type localValue struct {
	value string
	clean func(string) (string, error) // may be nil
}

func (v *localValue) String() string { return v.value }

// Set refuses an empty value, so that an unset variable in CI cannot turn a check off.
func (v *localValue) Set(text string) (err error) {
	if strings.TrimSpace(text) == "" {
		return errors.New("it is empty")
	}
	if v.value = text; v.clean != nil {
		v.value, err = v.clean(text)
	}
	return err
}

// localFlag declares a localValue. clean checks and normalises it.
func localFlag(flags *flag.FlagSet, name, usage string, clean func(string) (string, error)) *localValue {
	v := &localValue{clean: clean}
	flags.Var(v, name, usage)
	return v
}

// absolute also expands a leading ~, which no shell does in -flag=~/path.
func absolute(path string) (string, error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	return filepath.Abs(path)
}

func executable(path string) (string, error) {
	if strings.Contains(path, "/") {
		path, _ = absolute(path) // LookPath reports any trouble
	}
	return exec.LookPath(path)
}

func enginePath(path string) (string, error) {
	if strings.EqualFold(path, suite.BuiltIn) {
		return suite.BuiltIn, nil
	}
	return absolute(path)
}

// engineFlags are -engine, -ref and -build.
type engineFlags struct {
	path  *localValue
	ref   string
	build gobuild.Settings
}

func declareEngine(flags *flag.FlagSet) *engineFlags {
	e := &engineFlags{path: localFlag(flags, "engine", "`path` of a Git checkout of the engine, or \"baseline\"", enginePath)}
	flags.StringVar(&e.ref, "ref", "", "a `revision` of that checkout, in place of its working tree")
	if flags.Name() != "verify" { // which builds nothing
		e.declareBuild(flags)
	}
	return e
}

func (e *engineFlags) declareBuild(flags *flag.FlagSet) {
	flags.Var(&e.build, "build", "Go's `settings` for the engine, such as \"CGO_ENABLED=1 GOAMD64=v3 tags=a,b\" "+
		"(default: Go's own, with cgo off)")
}

// selected returns the engine of the flags, else of ARGON_ENGINE_SOURCE, else fallback, which may be empty.
func (e *engineFlags) selected(fallback string) (suite.Checkout, error) {
	if e.path.value == "" {
		path := cmp.Or(strings.TrimSpace(os.Getenv(engineVariable)), fallback)
		if path == "" {
			return suite.Checkout{}, usagef("select an engine: -engine PATH, -engine baseline, or %s", engineVariable)
		}
		if err := e.path.Set(path); err != nil {
			return suite.Checkout{}, err
		}
	}
	return e.given()
}

// given returns the engine of the flags alone, whose path may be empty.
func (e *engineFlags) given() (suite.Checkout, error) {
	if e.ref != "" && (e.path.value == "" || e.path.value == suite.BuiltIn) {
		return suite.Checkout{}, usagef("-ref needs -engine PATH, a Git checkout")
	}
	return suite.Checkout{Path: e.path.value, Ref: e.ref, Build: e.build.String()}, nil
}

// runFlags say where a run lives. Every command that runs the chain has them.
type runFlags struct {
	all             *flag.FlagSet
	results, resume *localValue
}

func declareRun(flags *flag.FlagSet) *runFlags {
	return &runFlags{
		all:     flags,
		results: declareResults(flags),
		resume:  localFlag(flags, "resume", "continue the unfinished run in this `directory`, with its recorded options; this runs the directory's code", absolute),
	}
}

func declareResults(flags *flag.FlagSet) *localValue {
	return localFlag(flags, "results", "a new `directory` for the bundle (default results/YYYYMMDDTHHMMSSZ)", absolute)
}

func declareMongod(flags *flag.FlagSet) {
	localFlag(flags, "mongod", "`path` of mongod for the private replica set (default: from PATH, else installed once)", executable)
}

// newPlan records a run of a suite, as the parsed flags ask for it.
func newPlan(flags *flag.FlagSet, kind suite.Kind, config any, engines map[bundle.Side]suite.Checkout) (suite.Plan, error) {
	plan := suite.Plan{
		Suite: kind.Name, Engines: engines, Command: []string{"argonbench", flags.Name()},
		Local: map[string]string{}, Flags: map[string]string{},
	}
	flags.VisitAll(func(f *flag.Flag) {
		value := f.Value.String()
		plan.Flags[f.Name] = value
		if _, local := f.Value.(*localValue); local && value != "" {
			if plan.Local[f.Name] = value; value != suite.BuiltIn {
				value = placeholder(f.Name)
			}
		}
		if value != f.DefValue {
			plan.Command = append(plan.Command, "-"+f.Name+"="+value)
		}
	})
	var err error
	plan.Config, err = json.Marshal(config)
	return plan, err
}
