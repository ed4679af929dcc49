package archive

import (
	"os"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/dev/testkit/stagetest"
)

func TestABundleHasItsFilesSummedAndNoWorkingFile(t *testing.T) {
	run := stagetest.Run(t)
	testkit.Write(t, run.Path(), bundle.RawFile, "{}")
	testkit.Must(t, run.Save("cells/one", 1))
	run.Defer(func() error { return os.WriteFile(run.Path("last-words.log"), nil, 0o644) })

	testkit.Must(t, Stage(run).Run(t.Context()))
	sums := testkit.Read(t, run.Path(), bundle.ChecksumFile)
	if strings.Count(sums, "\n") != 2 || !strings.Contains(sums, bundle.RawFile) || !strings.Contains(sums, "last-words.log") {
		t.Errorf("the checksums are:\n%s", sums)
	}
	if _, err := os.Stat(run.Work()); err == nil {
		t.Error("the working files remain")
	}
}
