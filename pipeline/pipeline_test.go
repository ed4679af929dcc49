package pipeline

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// chain has stages a, b and c, of which c needs a. It logs them to ran, and fails at failing.
func chain(ran *string, failing string) (stages []Stage) {
	for _, name := range []string{"a", "b", "c"} {
		stages = append(stages, Stage{Name: name, Preparatory: name == "a", Run: func(context.Context) error {
			if *ran += name; name == failing {
				return errors.New("planted")
			}
			return nil
		}})
	}
	stages[2].Needs = []string{"a"}
	return stages
}

func TestResumeRedoesOnlyWhatIsDueOrNeeded(t *testing.T) {
	dir, ran := filepath.Join(t.TempDir(), "run"), ""
	run, err := Create(dir, []byte(`"plan"`))
	must(t, err)
	fixture := Fixture{"kind", "name", "place"}
	must(t, run.Enter(fixture))
	if err := run.Execute(t.Context(), chain(&ran, "c")); err == nil || err.Error() != "c: planted" {
		t.Fatalf("got %v", err)
	}
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "still live") {
		t.Fatalf("a second holder got %v", err)
	}
	must(t, run.Close())

	run, err = Open(dir)
	must(t, err)
	must(t, run.Execute(t.Context(), chain(&ran, "")))
	if ran != "abc"+"ac" || string(run.Plan()) != `"plan"` || run.Fixtures()[0] != fixture {
		t.Errorf("ran %q, with plan %s and ledger %v", ran, run.Plan(), run.Fixtures())
	}
	if resumes := run.Resumes(); len(resumes) != 1 || resumes[0].Stage != "c" || !resumes[0].Interrupted {
		t.Errorf("resumes: %+v", resumes)
	}
}

func TestAFailedPreparationRemovesOnlyWhatItMade(t *testing.T) {
	parent, ran := t.TempDir(), ""
	run, err := Create(filepath.Join(parent, "results", "run"), nil)
	must(t, err)
	if run.Execute(t.Context(), chain(&ran, "a")) == nil {
		t.Fatal("no error")
	}
	if left, err := os.ReadDir(parent); err != nil || len(left) > 0 {
		t.Errorf("left %v (%v)", left, err)
	}
}

func TestAFailedSealCanBeResumed(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "run")
	run, err := Create(dir, nil)
	must(t, err)
	must(t, run.Save("cells/one", 1))
	must(t, os.WriteFile(run.Path(".partial-123"), nil, 0o644))
	if run.Seal(func() error { return errors.New("disk full") }) == nil || !Unfinished(dir) {
		t.Fatal("the run should still be unfinished")
	}
	must(t, run.Seal(func() error { return nil }))
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}
