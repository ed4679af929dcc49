package html

import (
	"reflect"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/page"
)

func TestTablesRoundTrip(t *testing.T) {
	want := []page.Table{
		{Header: []string{"operation", "p99"}, Rows: [][]string{{"fork_ms_", "1.5" + page.Unbounded}, {"<script>|x", "2"}}, Figures: true},
		{Header: []string{"no rows"}},
		{Header: []string{"", " a \n\tb "}, Rows: [][]string{{"</td></table>&amp;", page.Unbounded}, {"\n", "é \u00a0'\"+"}}},
	}
	report, err := Render(page.Document{
		Lead: []page.Block{want[0]},
		Body: []page.Block{page.Details{Blocks: []page.Block{want[1]}}, want[2]},
	})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Tables(report); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("Tables = %#v, %v\nwant %#v", got, err, want)
	}
}

func TestTablesShowAnEditedFigure(t *testing.T) {
	want := page.Table{Header: []string{"operation", "p50"}, Rows: [][]string{{"fork_ms", "12.345"}}, Figures: true}
	shown, err := Tables([]byte(strings.Replace(render(t, want), "12.345", "2.345", 1)))
	if problems, _ := page.CompareShown([]page.Table{want}, nil, shown); err != nil || len(problems) == 0 {
		t.Errorf("the edit went unnoticed: %v, %v", shown, err)
	}
}

func TestTablesOfMalformedPages(t *testing.T) {
	for text, want := range map[string][]page.Table{
		"":                            nil,
		"\x00\xff<tr><td>1":           nil,
		"<table>":                     {{}},
		"<table><td>a<tr><td>1<td>2<": {{Header: []string{"a"}, Rows: [][]string{{"1", "2<"}}}},
		"<table><td>a<table><td>b":    {{Header: []string{"ab"}}, {Header: []string{"b"}}},
	} {
		if got, err := Tables([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("Tables(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	if _, err := Tables([]byte(strings.Repeat("<table><td>", 10_000))); err == nil {
		t.Error("endless nesting was accepted")
	}
}

func TestRaggedTableIsRefused(t *testing.T) {
	_, err := Render(page.Document{Body: []page.Block{page.Table{Header: []string{"a", "b"}, Rows: [][]string{{"1"}}}}})
	if err == nil || !strings.Contains(err.Error(), "does not fit the header") {
		t.Errorf("error = %v", err)
	}
}
