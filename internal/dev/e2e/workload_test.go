package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// smallApplication has every kind of table but the budgets. smoke's defaults keep it short.
const smallApplication = `
sizes = [60]
divergence-docs = 10

[[collection]]
name = "orders"
share = 3
nesting = 2
indexes = ["status,-created"]

[[collection]]
name = "customers"
id = "uuid"

[writes]
insert = 3
update = 5
replace = 1
delete = 1

[tree]
fanout = 2
depth = 2
keep = 1
writes = 5
`

func configured(t *testing.T, text string, env ...string) shell {
	t.Helper()
	sh := newShell(t, env...)
	testkit.Write(t, sh.dir, "bench.toml", text)
	return sh
}

func TestEveryOperationIsReportedAndAMissedBudgetLeads(t *testing.T) {
	t.Parallel()
	sh := configured(t, `operations = "all"`+smallApplication+"[budget]\ntree_stored_bytes = 1000\n\"gc_ms.max\" = 600000\n")
	const lead = "Over budget: 1 of 2 figures."
	run := sh.run(3, "smoke", "-config", "bench.toml", "-audit=false").says(lead)
	if before, _, _ := strings.Cut(run.stdout.String(), lead); strings.Contains(before, "This report measured") {
		t.Errorf("the budget does not come first:\n%s", run.output())
	}
	result := readJSON[workflow.Result](t, run.bundle(), "raw.json")
	sh.run(0, "verify", run.bundle())
	testkit.CheckLayout(t, filepath.Join(run.bundle(), "report.html"), lead, "tree_stored_bytes")

	if len(result.Metrics) != 27 || len(result.Config.Collections) != 2 || len(result.Scenarios[0].TreeWork) != 2 {
		t.Errorf("it has %d metrics, and the configuration %+v", len(result.Metrics), result.Config)
	}
	report, figures := testkit.Read(t, run.bundle(), "report.md"), testkit.Read(t, run.bundle(), "bench.txt")
	contains(t, report, "The tree, by level", "Collection customers", "insert 3, update 5")
	for _, metric := range result.Metrics {
		contains(t, report, metric.Name)
		contains(t, figures, metric.Name)
		_, found := bundle.FindWork(result.Scenarios[0].Work, result.Scenarios[0].Case(), metric.Name)
		if counted, _ := workflow.HasWork(metric.Name); counted != found {
			t.Errorf("the work of %s: counted is %t, want %t", metric.Name, found, counted)
		}
	}
	holdsNone(t, run.bundle(), sh.dir, "bench.toml")
}

func TestAComparisonMeasuresTheOperationsThatBothSidesHave(t *testing.T) {
	t.Parallel()
	sh, engine := sharingShell(t), testkit.PlantedEngine(t, faultyAdapter, "forget deletes")
	compared := append(tinyCells("compare", "20"), "-engine", engine, "-base-engine=baseline", "-audit=false",
		"-operations=all", "-repeats=1", "-blocks=2", "-config=tree.toml")
	testkit.Write(t, sh.dir, "tree.toml", "[tree]\nfanout = 1\ndepth = 1\nwrites = 2\n[budget]\n\"tree_step_ms.max\" = 600000\n")
	sh.run(1, append(compared, "-gate=undo")...).says("an engine lacks the operation undo")
	run := sh.run(4, compared...).says("Not measured: merge, undo, reset, gc.", "Within budget: 1 of 1 figure.", "tree_leaf_read_ms")
	sh.run(0, "verify", run.bundle())
}
