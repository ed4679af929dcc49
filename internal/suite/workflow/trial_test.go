package workflow

import (
	"slices"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/dev/testkit/enginetest"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/suite"
)

// measureFault takes one trial of the smoke cell. A fault that is named after an operation is given that one alone.
func measureFault(t *testing.T, mongo *mongodb.Deployment, fault string) error {
	t.Helper()
	config := Smoke()
	if slices.Contains(operationNames(), fault) {
		config.Operations, config.Tree = Operations{fault}, Tree{Fanout: 2, Depth: 1, Keep: 1, Writes: 2}
	}
	run, cell := enginetest.Run(t, mongo, fault), config.Cells()[0]
	testkit.Must(t, run.SeedSource(t.Context(), cell.Documents))
	_, err := Measure(t.Context(), run, bundle.Subject, Script{Config: config, Cell: cell, Quick: true})
	return err
}

func TestEachTimedPhaseNamesItsWrongAnswer(t *testing.T) {
	t.Parallel()
	mongo := enginetest.Deployment(t)
	testkit.Must(t, measureFault(t, mongo, ""))
	for fault, message := range map[string]string{
		"lose":                 "log records of item-00000000 (the sandbox has 5 of 6 in all): expected 2, found 1",
		"double":               "log records of item-00000001 (the sandbox has 7 of 6 in all): expected 2, found 3",
		"lose and double":      "log records of item-00000000 (the sandbox has 6 of 6 in all): expected 2, found 1",
		"stale read":           "materialized item-00000000 after its write: expected {",
		"wrong document":       "content of head_materialize_as_shipped_ms",
		"wrong diverged value": "content of a diverged branch",
		"no history":           "documents read in historical_25pct_ms: expected 25, found 100",
		"no fork":              "distinct stored forks: expected 2, found 1",
		"wrong copy":           `the first query of a sandbox: the field name of item-00000000: expected "`,
		"partial copy":         "documents in a sandbox: expected 100, found 99",

		opDiff:  "changes in diff 1: expected",
		opMerge: "of the parent after a merge",
		opUndo:  "of a sandbox after an undo",
		opReset: "of a fork after a reset",
		opGC:    "after garbage collection",
		opTree:  "log records of a sandbox: expected 0, found 1",
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			if err := measureFault(t, mongo, fault); !suite.IsWrong(err) || !strings.Contains(err.Error(), message) {
				t.Errorf("want a wrong answer with %q, got: %v", message, err)
			}
		})
	}
}

func TestAnOperationThatAnEngineLacksIsLeftOutUnlessItIsNeeded(t *testing.T) {
	t.Parallel()
	mongo := enginetest.Deployment(t)
	narrowed := func(operation string, budgets ...suite.Budget) (Config, error) {
		config := Smoke()
		config.Operations, config.Tree, config.Budgets = Operations{operation}, DefaultTree(), budgets
		run := enginetest.Run(t, mongo, "")
		enginetest.Plant(t, run, bundle.Base, enginetest.NoOperations)
		if err := Probe(t.Context(), run, config); err != nil {
			return config, err
		}
		err := config.Narrow(run)
		return config, err
	}
	if config, err := narrowed(opAll); err != nil || !slices.Equal(config.Lacking, []string{opDiff, opMerge, opUndo, opReset, opGC}) {
		t.Errorf("%v are left out (%v)", config.Lacking, err)
	}
	if _, err := narrowed(opDiff); err == nil || !strings.Contains(err.Error(), "the base lacks the operation diff") {
		t.Errorf("an operation that was asked for by name gives: %v", err)
	}
	_, err := narrowed(opAll, suite.Budget{Metric: Undo, Figure: "max", Limit: 1})
	if err == nil || !strings.Contains(err.Error(), "an engine lacks the operation undo") {
		t.Errorf("a budget on a lacking operation gives: %v", err)
	}
}
