package cli

import (
	"flag"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/suite"
)

// parsed returns the flags of a command line.
func parsed(t *testing.T, line string) *flag.FlagSet {
	t.Helper()
	c, rest, err := find(strings.Fields(line))
	if err != nil {
		t.Fatal(err)
	}
	flags := newFlagSet(c)
	c.declare(flags)
	if _, err := parse(flags, rest); err != nil {
		t.Fatal(err)
	}
	return flags
}

func TestResumeTakesOnlyTheRecordedOptionsFinishedOrNot(t *testing.T) {
	const first = "smoke -engine /somewhere -read-samples 7"
	unfinished, err := newPlan(parsed(t, first), suite.Kind{Name: "workflow"}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	finished := suite.Plan{Suite: unfinished.Suite, Command: unfinished.Command}
	for line, refusal := range map[string]string{
		first:                    "",
		"run":                    "",
		"run -sizes 100":         "", // smoke's default
		"run -sizes 1000,10000":  `-sizes was "100"`,
		"smoke -read-samples 2":  `-read-samples was "7"`,
		"smoke -ref main":        `-ref was ""`,
		"smoke -engine baseline": "-engine was",
		"smoke -mongod /bin/sh":  `-mongod was ""`,
		"compare":                "of the workflow suite",
	} {
		for _, plan := range []suite.Plan{unfinished, finished} {
			err := (&runFlags{all: parsed(t, line+" -resume run")}).checkSame(plan)
			if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
				t.Errorf("%s (finished: %t): want %q, got %v", line, plan.Flags == nil, refusal, err)
			}
		}
	}
}

func TestAFinishedComparisonKeepsTheDefaultsOfItsRelease(t *testing.T) {
	old := suite.Plan{Suite: "compare", Command: []string{"argonbench", "compare"}, Config: []byte(`{"blocks": 20, "read_samples": 20}`)}
	if err := (&runFlags{all: parsed(t, "compare -blocks 20 -read-samples 20 -resume run")}).checkSame(old); err != nil {
		t.Error(err)
	}
	if (&runFlags{all: parsed(t, "compare -blocks 30 -resume run")}).checkSame(old) == nil {
		t.Error("another number of blocks was taken")
	}
}
