package testkit

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestTheLayoutCheckFindsTheFaultsOfTheFirstReleasesPage(t *testing.T) {
	dir := Format1(t, "workflow")
	Replace(t, dir, "report.html", "--muted: #9ca6b4", "--muted: #444")
	phoneInTheDark := looks(t, filepath.Join(dir, "report.html"))[1]
	faults := strings.Join(phoneInTheDark.Faults, "\n")
	for _, want := range []string{"cannot be linked to", "table scrolls sideways", "cut off", "contrast", "no key"} {
		if !strings.Contains(faults, want) {
			t.Errorf("%s: no %q in:\n%s", phoneInTheDark.Where, want, faults)
		}
	}
}
