package argon

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyASupportedVersionIsMeasured(t *testing.T) {
	for text, supported := range map[string]bool{"2.1.2\n": true, "2.12.0": true, "2.1.1\n": false, "\ufeffV2.0.1\r\n": false} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "VERSION"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := CheckVersion(dir, Module); (err == nil) != supported {
			t.Errorf("%q: %v", text, err)
		}
		if CheckVersion(dir, moduleBeforeV2) == nil {
			t.Errorf("%q is taken with the old module path", text)
		}
	}
}
