package html

import (
	"reflect"
	"testing"

	"github.com/argonbench/argonbench/internal/page"
)

func TestTablesRoundTrip(t *testing.T) {
	want := []page.Table{
		{Header: []string{"operation", "p99"}, Rows: [][]string{{"fork", "1.5" + page.Unbounded}, {"<script>|x", "2"}}, Figures: true},
		{Header: []string{"no rows"}},
		{Header: []string{"", " a\r\n\tb "}, Rows: [][]string{{"</td></table>&amp;", page.Unbounded}, {"\n", "é \u00a0'\"+"}}},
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
