package obsidian

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/argonbench/argonbench/internal/dev/testkit/standin"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

func open(t *testing.T, settings standin.Settings) (*Vault, error) {
	t.Helper()
	app := standin.Start(t, settings)
	t.Setenv("PATH", app.PATH)
	return Open(t.Context(), app.Original, 3*time.Second) // long enough for a busy machine to answer
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("want %q, got %v", text, err)
	}
}

func TestUnansweredEditsAreMadeOnce(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	v, err := open(t, standin.Settings{SilentOnce: []string{"eval"}})
	if err != nil {
		t.Fatal(err)
	}
	want := vault.NewTree()
	want.Put("text.md", vault.Text("a"))
	want.Put("bytes.md", vault.Text("\xff"))
	appends := vault.Step{{Kind: vault.Append, Path: "text.md", Text: "\nb"}, {Kind: vault.Append, Path: "bytes.md", Text: "\nb"}}
	if err := errors.Join(want.Write(t.Context(), v.dir), vault.Case{Steps: []vault.Step{appends}}.Run(t.Context(), v)); err != nil {
		t.Fatal(err)
	}
	want.Put("text.md", vault.Text("a\nb"))
	want.Put("bytes.md", vault.Text("\xff\nb"))
	if problems, err := want.Validate(t.Context(), v.dir); err != nil || len(problems) > 0 {
		t.Error(problems, err)
	}
}

func TestErrorsAreFoundThoughTheStatusIsZero(t *testing.T) {
	_, err := open(t, standin.Settings{Disabled: true})
	wantError(t, err, "Turn it on")

	v, err := open(t, standin.Settings{SyncFails: true})
	if err != nil {
		t.Fatal(err)
	}
	wantError(t, v.Apply(t.Context(), vault.Op{Kind: vault.DeleteFile, Path: "absent.md"}), "ENOENT")
	wantError(t, v.Apply(t.Context(), vault.Op{Kind: vault.MoveFolder, Path: "absent", To: "x"}), "ENOENT")
	_, err = v.Sync(t.Context(), "sync-engine")
	wantError(t, err, "quota")
	_, err = v.Sync(t.Context(), "remotely-save")
	wantError(t, err, "recorded the sync as failed")
	_, _, err = v.Plugin(t.Context(), "")
	wantError(t, err, "-tool guided")
	_, err = Open(t.Context(), t.TempDir(), time.Minute)
	wantError(t, err, "Open that folder as a vault")

	namesake := filepath.Join(t.TempDir(), filepath.Base(v.dir))
	err = os.Mkdir(namesake, 0o755)
	if err == nil {
		_, err = Open(t.Context(), namesake, time.Minute)
	}
	wantError(t, err, "no other vault has")
}

func TestRemotelySaveIsAwaitedAndOtherPluginsAreNamed(t *testing.T) {
	v, err := open(t, standin.Settings{Installed: []string{"calendar", "remotely-save"}, Enabled: []string{"remotely-save"}})
	if err != nil {
		t.Fatal(err)
	}
	plugin, others, err := v.Plugin(t.Context(), "")
	if err != nil || plugin != (Plugin{"remotely-save", "3.0.0"}) || !slices.Equal(others, []string{"calendar"}) {
		t.Errorf("got %v, %v, %v", plugin, others, err)
	}
	_, _, err = v.Plugin(t.Context(), "sync-engine")
	wantError(t, err, "not sync-engine")
	if took, err := v.Sync(t.Context(), plugin.ID); err != nil || took < 25*time.Millisecond {
		t.Errorf("a sync of 30 ms took %v, %v", took, err)
	}
}

func TestAnEditThatNeverEndsIsGivenUp(t *testing.T) {
	stuck := filepath.Join(t.TempDir(), "obsidian")
	if err := os.WriteFile(stuck, []byte("#!/bin/sh\necho '=> running'\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	v := &Vault{t.TempDir(), stuck, 100 * time.Millisecond}
	wantError(t, v.Apply(t.Context(), vault.Op{Kind: vault.MakeFolder, Path: "Someday"}), "did not show on disk")
}
