package filesync

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyItsOwnerCanReadACopyOfAVault(t *testing.T) {
	run, _ := seededAs(t, Kind, small(mirror("mirror", "true")), nil, "")
	work, err := os.Stat(filepath.Dir(run.Work("seed")))
	must(t, err)
	if work.Mode().Perm() != private {
		t.Errorf("the folder that holds every vault is %s", work.Mode())
	}
}
