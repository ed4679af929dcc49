package html

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/page"
)

func TestEachRenderingOfEveryBlock(t *testing.T) {
	document := everything("a <b> | *c*")
	document.Lead, document.Data = document.Lead[2:3], "raw.json"
	report, err := Render(document)
	testkit.Must(t, err)
	testkit.Golden(t, "everything.html", string(report))
	testkit.Golden(t, "everything.md", string(document.Markdown()))
	testkit.Golden(t, "everything.txt", page.Text(slices.Concat(document.Lead, document.Body)))
	if problems := slices.Concat(Loads(report), page.MarkdownLoads(document.Markdown())); len(problems) > 0 {
		t.Errorf("a later release would refuse this report: %v", problems)
	}
}

func TestLongTextsAndEveryToneFitThePage(t *testing.T) {
	document := everything("a_metric_with_a_long_name_after_snapshot_ms")
	table := page.Table{Header: []string{"Case", "Verdict", "Hash"}}
	for i, tone := range []page.Tone{page.Good, page.Warning, page.Bad} {
		table.Rows = append(table.Rows, []string{"case", "verdict", strings.Repeat("f", 64)})
		table.SetTone(i, 1, tone)
		document.Body = append(document.Body, page.Notice{Tone: tone, Title: "Title.", Text: "Text."})
	}
	dir := t.TempDir()
	testkit.Write(t, dir, "report.html", render(t, append(document.Body, table)...))
	testkit.CheckLayout(t, filepath.Join(dir, "report.html"), "A report")
}
