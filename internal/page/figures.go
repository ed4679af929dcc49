package page

import (
	"fmt"
	"slices"
	"strings"
)

// FigureTables returns the tables among blocks that verify compares.
func FigureTables(blocks []Block) []Table {
	var tables []Table
	for _, block := range blocks {
		switch b := block.(type) {
		case Table:
			if b.Figures {
				tables = append(tables, b)
			}
		case Details:
			tables = append(tables, FigureTables(b.Blocks)...)
		}
	}
	return tables
}

// MarkdownTables reads the tables of a Markdown text.
func MarkdownTables(text []byte) []Table {
	var tables []Table
	inTable := false
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		isRow := strings.HasPrefix(line, "|")
		switch {
		case isRow && !inTable:
			tables = append(tables, Table{Header: markdownCells(line)})
		case isRow && strings.Trim(line, "|-: ") != "":
			last := &tables[len(tables)-1]
			last.Rows = append(last.Rows, markdownCells(line))
		}
		inTable = isRow
	}
	return tables
}

func markdownCells(row string) []string {
	var cells []string
	var cell strings.Builder
	for i := 1; i < len(row); i++ {
		switch {
		case row[i] == '\\' && i+1 < len(row):
			i++
			cell.WriteByte(row[i])
		case strings.HasPrefix(row[i:], "&lt;"):
			i += len("&lt;") - 1
			cell.WriteByte('<')
		case row[i] == '|':
			cells = append(cells, cell.String())
			cell.Reset()
		default:
			cell.WriteByte(row[i])
		}
	}
	return cells
}

// CompareFigures names each way in which the tables that a report shows differ
// from those that it should show. Tables are paired by header and order. The
// order of rows, the marks on figures, and all other tables are the report's
// look, and are ignored.
func CompareFigures(want, shown []Table) []string {
	var headers []string
	for _, table := range want {
		if header := plainRow(table.Header); !slices.Contains(headers, header) {
			headers = append(headers, header)
		}
	}
	var problems []string
	for _, header := range headers {
		wanted, found := withHeader(want, header), withHeader(shown, header)
		if len(wanted) != len(found) {
			problems = append(problems, fmt.Sprintf("has %s headed %q, not %d", Plural(len(found), "table"), header, len(wanted)))
			continue
		}
		for i := range wanted {
			where := fmt.Sprintf("table %d headed %q", i+1, header)
			for _, row := range rowsOnlyIn(found[i], wanted[i]) {
				problems = append(problems, fmt.Sprintf("%s shows %q, which the samples do not give", where, row))
			}
			for _, row := range rowsOnlyIn(wanted[i], found[i]) {
				problems = append(problems, fmt.Sprintf("%s lacks %q", where, row))
			}
		}
	}
	return problems
}

func withHeader(tables []Table, header string) []Table {
	return slices.DeleteFunc(slices.Clone(tables), func(t Table) bool { return plainRow(t.Header) != header })
}

func rowsOnlyIn(a, b Table) []string {
	unmatched := map[string]int{}
	for _, row := range b.Rows {
		unmatched[plainRow(row)]++
	}
	var only []string
	for _, cells := range a.Rows {
		row := plainRow(cells)
		if unmatched[row]--; unmatched[row] < 0 {
			only = append(only, row)
		}
	}
	return only
}

func plainRow(cells []string) string {
	text := strings.ReplaceAll(strings.Join(cells, " | "), strings.TrimSpace(Unbounded), "")
	return strings.Join(strings.Fields(text), " ")
}
