package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
)

func TestAFailedWriteLeavesTheOldFileAndNothingElse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	if err := WriteJSON(path, "<old>"); err != nil {
		t.Fatal(err)
	}
	broken := errors.New("broken")
	if err := WriteFrom(path, io.MultiReader(strings.NewReader("half"), iotest.ErrReader(broken))); !errors.Is(err, broken) {
		t.Errorf("it gave: %v", err)
	}
	content, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 || string(content) != "\"<old>\"\n" {
		t.Errorf("the folder holds %v, and the file %q", entries, content)
	}
}
