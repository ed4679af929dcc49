package gobuild

import (
	"cmp"
	"fmt"
	"go/build"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// Settings are the choices that change what a source compiles to, by Go's own
// names for them. No settings means Go's defaults, with cgo off.
type Settings map[string]string

const (
	cgo  = "CGO_ENABLED"
	tags = "tags"
)

var settable = map[string]struct {
	form    *regexp.Regexp
	example string
}{
	cgo:            {regexp.MustCompile(`^[01]$`), "1"},
	tags:           {regexp.MustCompile(`^[\w.]+(,[\w.]+)*$`), "netgo,fast"},
	"GOAMD64":      {regexp.MustCompile(`^v[1-4]$`), "v3"},
	"GOARM64":      {regexp.MustCompile(`^v[89]\.\d(,(lse|crypto))*$`), "v8.2"},
	"GOEXPERIMENT": {regexp.MustCompile(`^\w+(,\w+)*$`), "jsonv2"},
	"GOFIPS140":    {regexp.MustCompile(`^[\w.-]+$`), "latest"},
}

// ParseSettings reads settings such as "CGO_ENABLED=1 GOAMD64=v3 tags=a,b".
func ParseSettings(text string) (Settings, error) {
	settings := Settings{}
	for word := range strings.FieldsSeq(text) {
		name, value, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if name = strings.ToUpper(name); name == "TAGS" {
			name = tags
		}
		switch rule, known := settable[name]; {
		case !known:
			return nil, fmt.Errorf("%q is no build setting: give NAME=VALUE, with spaces between, for any of %s",
				word, strings.Join(slices.Sorted(maps.Keys(settable)), ", "))
		case !rule.form.MatchString(value):
			return nil, fmt.Errorf("%q is not a value of %s, such as %s=%s", value, name, name, rule.example)
		case settings[name] != "":
			return nil, fmt.Errorf("%s is given twice", name)
		}
		settings[name] = value
	}
	return settings, nil
}

// String writes the settings in the one form that is recorded.
func (s Settings) String() string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		words = append(words, name+"="+s[name])
	}
	return strings.Join(words, " ")
}

// Set makes the settings a flag.
func (s *Settings) Set(text string) (err error) {
	*s, err = ParseSettings(text)
	return err
}

// DecidesCgo reports whether cgo was asked for or against, and is not just off by default.
func (s Settings) DecidesCgo() bool { return s[cgo] != "" }

// Context returns the rules by which a build with these settings selects files.
func (s Settings) Context() build.Context {
	c := build.Default
	c.GOOS, c.GOARCH, c.CgoEnabled = runtime.GOOS, runtime.GOARCH, s[cgo] == "1"
	c.BuildTags = strings.FieldsFunc(s[tags], func(r rune) bool { return r == ',' })
	return c
}

// changesCode matches the variables that change a binary. No build inherits them.
var changesCode = regexp.MustCompile(`^(CGO_\w+|GO(FLAGS|OS|ARCH|386|AMD64|ARM|ARM64|MIPS|MIPS64|` +
	`PPC64|RISCV64|WASM|EXPERIMENT|FIPS140|WORK|111MODULE|_EXTLINK_ENABLED|_LDSO|COMPILEDEBUG|` +
	`CLOBBERDEADHASH|SSAFUNC))$`)

// environment returns the variables for the go command: the user's, such as
// GOPROXY, but for those that change code, which the settings replace.
func (s Settings) environment() []string {
	variables := userVariables()
	maps.DeleteFunc(variables, func(name, _ string) bool { return changesCode.MatchString(name) })
	maps.Copy(variables, s)
	delete(variables, tags)
	variables[cgo] = cmp.Or(s[cgo], "0")
	variables["GOENV"] = "off" // an empty variable would not override that file
	var list []string
	for name, value := range variables {
		list = append(list, name+"="+value)
	}
	return list
}

// userVariables returns the environment, laid over what `go env -w` has written.
func userVariables() map[string]string {
	config, _ := os.UserConfigDir()
	written, _ := os.ReadFile(cmp.Or(os.Getenv("GOENV"), filepath.Join(config, "go", "env")))
	variables := map[string]string{}
	for _, line := range append(strings.Split(string(written), "\n"), os.Environ()...) {
		if name, value, ok := strings.Cut(line, "="); ok && !strings.HasPrefix(name, "#") {
			variables[name] = cmp.Or(value, variables[name])
		}
	}
	return variables
}

var flagsThatChangeCode = regexp.MustCompile(
	`-(tags|(gc|asm|ld)flags|mod=(mod|vendor)|modfile|overlay|pgo|race|asan|msan|cover|toolexec)\b`)

// Overridden names the user's variables that a plain `go build` would obey, and
// a build with these settings does not.
func (s Settings) Overridden() (names []string) {
	variables := userVariables()
	for _, name := range slices.Sorted(maps.Keys(settable)) {
		if value := variables[name]; name != tags && value != "" && value != cmp.Or(s[name], "0") {
			names = append(names, name)
		}
	}
	if flagsThatChangeCode.MatchString(variables["GOFLAGS"]) {
		names = append(names, "GOFLAGS")
	}
	return names
}
