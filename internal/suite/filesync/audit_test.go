package filesync

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/argonbench/argonbench/internal/search"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/filesync/tool"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

func audited(t *testing.T, d tool.Definition) (*suite.Run, error) {
	t.Helper()
	c := AuditConfig{Config: small(d), Options: search.Options{Seed: 1, Duration: time.Nanosecond}, EveryHazard: true}
	run, s := seededAs(t, AuditKind, c, nil, "")
	_, err := cellsOf(s)[0].Measure(t.Context())
	return run, err
}

func TestAnAuditKeepsTheStepsOfOneHazardOfAGroup(t *testing.T) {
	t.Parallel()
	run, err := audited(t, mirror("one-way", ""))
	if !suite.IsWrong(err) || suite.CheckNotFailed(run.Path()) == nil {
		t.Fatalf("a loss gives %v, or is not final", err)
	}
	steps, err := os.ReadFile(run.Path(search.StepsFile))
	if err != nil || !strings.Contains(string(steps), "write replica replica-edit/note.md") || strings.Contains(string(steps), "cut-to-empty") {
		t.Errorf("%v:\n%s", err, steps)
	}
}

func TestAnAuditDoesNotPassWhatItCouldNotTry(t *testing.T) {
	t.Parallel()
	for want, script := range map[string]string{
		"failed in a plain sync": "exit 2",
		"miss 1 of":              "[ ! -d cut-to-empty ]", // which must not hide the loss of the other hazard in its group
	} {
		if _, err := audited(t, mirror("fails", script)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", script, err)
		}
	}
	if _, err := audited(t, mirror("starved", "echo ENOSPC")); !errors.Is(err, errMachine) || suite.IsWrong(err) {
		t.Errorf("a full disk gives %v", err)
	}
}

func TestFeaturesAreObserved(t *testing.T) {
	t.Parallel()
	const script = `if [ $1 = original ]; then tar -C "$2" -cf - . | base64 > "$3/all"; else rm -rf "$2"/*; base64 -d < "$3/all" | tar -C "$2" -xf -; fi`
	coded := tool.Definition{Name: "coded", Version: []string{"true"}, Sync: []string{"sh", "-c", script, "sh", "{side}", "{vault}", "{hub}"}}
	_, s := seeded(t, small(coded, mirror("plain", `rm -rf .hidden`), mirror("fails", "exit 1")), nil, "")
	for i, want := range []string{"[true,true,true,null]", "[false,false,false,null]", "[null,null,null,null]"} {
		cell, err := cellsOf(s)[3+i].Measure(t.Context())
		must(t, err)
		f := cell.(record).Features
		if got, _ := json.Marshal([]*bool{f.KeepsTimes, f.HiddenFiles, f.Encrypts, f.DetectsMoves[vault.Original]}); string(got) != want {
			t.Errorf("tool %d has %s", i+1, got)
		}
	}
}
