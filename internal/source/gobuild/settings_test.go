package gobuild

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestSettingsHaveOneRecordedForm(t *testing.T) {
	for typed, want := range map[string]string{
		"": "",
		"\ttags=a,b\tgoamd64=v3  CGO_ENABLED=1\r\n": "CGO_ENABLED=1 GOAMD64=v3 tags=a,b",
		"-tags=netgo": "tags=netgo",
	} {
		if got, err := ParseSettings(typed); err != nil || got.String() != want {
			t.Errorf("%q: got %q (%v), want %q", typed, got, err, want)
		}
	}
	for typed, want := range map[string]string{
		"GOOS=plan9": "is no build setting", "tags=a b": "is no build setting",
		"GOAMD64=v5": "such as GOAMD64=v3", "tags": "such as tags=", "tags=a tags=b": "given twice",
	} {
		if _, err := ParseSettings(typed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", typed, err, want)
		}
	}
}

func TestOnlyTheSettingsChangeWhatGoBuilds(t *testing.T) {
	dir := t.TempDir()
	written := filepath.Join(dir, "env") // as by `go env -w`
	if err := os.WriteFile(written, []byte("GOFLAGS=-tags=old\nGOFIPS140=latest\nGOPRIVATE=example.com\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOENV", written)
	t.Setenv("GOFLAGS", "")
	t.Setenv("GOPRIVATE", "")
	t.Setenv("GOWORK", "/nowhere/go.work")
	t.Setenv("CGO_ENABLED", "1")
	for settings, want := range map[string]string{
		"":                                      "0 off off example.com -trimpath -buildvcs=false -tags=",
		"CGO_ENABLED=1 GOFIPS140=latest tags=a": "1 latest off example.com -trimpath -buildvcs=false -tags=a",
	} {
		g := Go{Dir: dir, Temp: dir}
		if err := g.Settings.Set(settings); err != nil {
			t.Fatal(err)
		}
		out, err := g.Output(t.Context(), "env", "CGO_ENABLED", "GOFIPS140", "GOWORK", "GOPRIVATE", "GOFLAGS")
		if got := strings.Join(strings.Fields(string(out)), " "); err != nil || got != want {
			t.Errorf("%q: got %q (%v), want %q", settings, got, err, want)
		}
	}
	if got := (Settings{}).Overridden(); !slices.Equal(got, []string{"CGO_ENABLED", "GOFIPS140", "GOFLAGS"}) {
		t.Errorf("overridden: %q", got)
	}
}
