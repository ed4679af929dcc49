package workflow

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/page/html"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/host"
)

func TestThePageOfTheExpandedMatrixStaysSmall(t *testing.T) {
	page, err := html.Render(invented(Expanded()).Document())
	if err != nil || len(page) > 5e6 {
		t.Errorf("the page has %d bytes (%v)", len(page), err)
	}
}

func TestADisturbedCellIsFlagged(t *testing.T) {
	for want, noise := range map[string]host.Noise{
		"":                          {OthersSeconds: 5, StealSeconds: 1, Mongod: &host.Use{}},
		"other processes took 30%":  {OthersSeconds: 30, Mongod: &host.Use{}},
		"the hypervisor took 4% of": {OthersSeconds: 30, StealSeconds: 4},
	} {
		r := invented(Default())
		noise.CapacitySeconds = 100
		r.Scenarios[3].Noise = &noise
		report := string(r.Document().Markdown())
		if flagged := strings.Contains(report, "Disturbed: 1 of 8 cells"); flagged != (want != "") || !strings.Contains(report, want) {
			t.Errorf("%+v: flagged is %t, want %q", noise, flagged, want)
		}
	}
}

func TestScalingCoversEveryCell(t *testing.T) {
	r := invented(Default())
	for _, s := range r.Scenarios {
		for name, summary := range s.Summaries {
			// Workers cost nothing but in the largest, deepest cell.
			if summary.P50 = 1; name == Fork && s.Cell == r.Scenarios[len(r.Scenarios)-1].Cell {
				summary.P50 = 7
			}
			s.Summaries[name] = summary
		}
	}
	const steepest = "Steepest with workers 1 → 4: fork, ×7.00, at documents 10,000, depth 4."
	says(t, string(r.Document().Markdown()),
		"| Fork | ×1.00 to ×7.00 | ×1.00 to ×7.00 | ×1.00 to ×7.00 |", "| Import | ×1.00 | ×1.00 | ×1.00 |", steepest+"\n")

	r.Scenarios[len(r.Scenarios)-1].Noise.OthersSeconds = 50
	says(t, string(r.Document().Markdown()),
		"| Fork | ×1.00 to ×7.00 (disturbed) |", "| Import | ×1.00 | ×1.00 | ×1.00 |", steepest+" That rests on a disturbed cell")
}

func says(t *testing.T, report string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(report, want) {
			t.Errorf("no %q in:\n%.4000s", want, report)
		}
	}
}

func TestTheFirstScreenNamesItsRunAndLeadsToDoubtfulCells(t *testing.T) {
	r := invented(Default())
	r.StartedAt = time.Date(2026, 3, 4, 5, 6, 7, 0, time.UTC)
	r.Environment.CPU, r.Environment.LogicalCPUs = "Some CPU", 4
	r.Scenarios[0].Noise.OthersSeconds = 50
	for i := range r.Scenarios[1].Samples {
		r.Scenarios[1].Samples[i].MS = float64(1 + i)
	}
	web, err := html.Render(r.Document())
	if err != nil {
		t.Fatal(err)
	}
	_, body, _ := strings.Cut(string(web), "<body>")
	top, _, _ := strings.Cut(body, "</header>")
	says(t, top, "8 cells, 2026-03-04 05:06 UTC", "4 cores of Some CPU",
		"too long at 1,000 documents, 1 worker, depth 1.", "their number, at 1,000 documents, 1 worker, depth 4",
		`href="#noise"`, `href="#1000-documents-1-worker-depth-4"`, ">disturbed", ">trend<")

	// A later release reads the tables back, empty cells and links included.
	document := r.Document()
	inHTML, err := html.Tables(web)
	for _, shown := range [][]page.Table{inHTML, page.MarkdownTables(document.Markdown())} {
		if problems, lacking := page.CompareShown(shown, nil, page.FigureTables(document.Lead)); err != nil || problems != nil || lacking != nil {
			t.Errorf("%v, and it lacks %v (%v)", problems, lacking, err)
		}
	}
}

func TestNoGreenNoticeFollowsAMissedBudget(t *testing.T) {
	config := Default()
	config.Budgets = []suite.Budget{suite.NewBudget(Fork, 0.5, config.Metrics())}
	lead := invented(config).Document().Lead
	has := func(tone page.Tone) bool {
		return slices.ContainsFunc(lead, func(b page.Block) bool {
			notice, _ := b.(page.Notice)
			return notice.Tone == tone
		})
	}
	if !has(page.Bad) || has(page.Good) {
		t.Errorf("the page begins %+v", lead)
	}
}

func TestSizesAreReadableAndCellsHaveTheTitlesOfTheTop(t *testing.T) {
	config := Default()
	config.Operations = Operations{opStandard, opGC}
	r := invented(config)
	r.Scenarios[0].Summaries[GCReclaimed] = stats.Summarize([]float64{9605721})
	says(t, string(r.Document().Markdown()),
		"| Reclaimed, bytes | 9,605,721 |", "| Reclaimed | gc_reclaimed_bytes | 1 | 9,605,721 †", "| Head read | "+HeadAfterSnapshot+" | 20 |")
}
