package vault

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func put(t *testing.T, dir, name, text string) {
	t.Helper()
	file := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
		t.Error(err)
	}
}

func TestWatchWaitsForTheBytesAndNotOnlyTheSize(t *testing.T) {
	t.Parallel()
	w := Watch{Dirs: [2]string{t.TempDir(), t.TempDir()}, Patience: time.Minute}
	put(t, w.Dirs[0], "a/note.md", "new")
	put(t, w.Dirs[0], ".state/index", "the tool's own")
	put(t, w.Dirs[1], "a/note.md", "old")
	writing := make(chan time.Time, 1)
	time.AfterFunc(50*time.Millisecond, func() {
		writing <- time.Now()
		put(t, w.Dirs[1], "a/note.md", "new")
	})
	if alike, err := w.AwaitAlike(t.Context()); err != nil || alike.Before(<-writing) {
		t.Errorf("they were called alike too early, or never: %v", err)
	}
}

func TestWatchGivesUpOnVaultsThatStayUnlike(t *testing.T) {
	t.Parallel()
	w := Watch{Dirs: [2]string{t.TempDir(), t.TempDir()}, Patience: time.Millisecond}
	put(t, w.Dirs[1], "extra.md", "")
	if _, err := w.AwaitAlike(t.Context()); !errors.Is(err, ErrUnlike) {
		t.Errorf("got %v", err)
	}
}
