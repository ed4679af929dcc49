package page

import (
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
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

var (
	escaped  = regexp.MustCompile(`\\.`)
	loading  = regexp.MustCompile(`<[a-zA-Z!?]|!\[`)
	linked   = regexp.MustCompile(`\[((?:\\.|[^][\\|])*)\]\([^\s():|]*\)`)
	listItem = regexp.MustCompile(`^\s*([-+*>]|\d+[.)]|\[\^.*\]:)(\s|$)`)
)

// proseLines yields the lines of a Markdown text, with those of indented code left empty.
func proseLines(text []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		// An indented line goes on with a paragraph that it touches, or with any list above it.
		inParagraph, inList := false, false
		for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))) {
			switch {
			case strings.Trim(line, " \t\n") == "":
				inParagraph = false
			case strings.HasPrefix(line, "    ") && !inParagraph && !inList:
				line = ""
			default:
				inList = listItem.MatchString(line) || inList && (inParagraph || line[0] == ' ' || line[0] == '\t')
				inParagraph = true
			}
			if !yield(line) {
				return
			}
		}
	}
}

// MarkdownLoads names the first line that has HTML or an image, and so could run a script or fetch something.
func MarkdownLoads(text []byte) []string {
	number := 0
	for line := range proseLines(text) {
		if number++; loading.MatchString(escaped.ReplaceAllString(line, " ")) {
			return []string{fmt.Sprintf("line %d has HTML or an image, which could run a script or load something", number)}
		}
	}
	return nil
}

// MarkdownTables reads the tables of a Markdown text.
func MarkdownTables(text []byte) []Table {
	var tables []Table
	inTable := false
	for line := range proseLines(text) {
		// A table may stand in a quotation, and its rows need no pipe at either end.
		line = strings.TrimSpace(strings.TrimLeft(line, "> \t"))
		isRow := strings.Contains(escaped.ReplaceAllString(line, ""), "|")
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
	row = linked.ReplaceAllString(strings.TrimPrefix(row, "|"), "$1")
	for i := 0; i < len(row); i++ {
		switch {
		case row[i] == '\\' && i+1 < len(row):
			i++
			cell.WriteByte(row[i])
		case strings.HasPrefix(row[i:], "&lt;"):
			i += len("&lt;") - 1
			cell.WriteByte('<')
		case strings.HasPrefix(row[i:], noWidth):
			i += len(noWidth) - 1
		case row[i] == '|':
			cells = append(cells, cell.String())
			cell.Reset()
		default:
			cell.WriteByte(row[i])
		}
	}
	if cell.Len() > 0 {
		cells = append(cells, cell.String())
	}
	return cells
}

// CompareShown names each way in which the tables that a report shows differ from those that it should show.
// Tables are paired by header and order; the order of rows and the marks on figures are ignored. A report of another
// release may lack tables, and may have those in earlier. unknown has the tables whose header is in neither list.
func CompareShown(want, earlier, shown []Table) (problems []string, unknown []Table) {
	wanted, formerly, found := byHeader(want), byHeader(earlier), byHeader(shown)
	for _, header := range slices.Sorted(maps.Keys(found)) {
		switch {
		case formerly[header] != nil && compareTables(formerly[header], found[header]) == nil:
		case wanted[header] != nil:
			problems = append(problems, compareTables(wanted[header], found[header])...)
		case formerly[header] != nil:
			problems = append(problems, compareTables(formerly[header], found[header])...)
		default:
			unknown = append(unknown, found[header]...)
		}
	}
	return problems, unknown
}

func byHeader(tables []Table) map[string][]Table {
	grouped := map[string][]Table{}
	for _, table := range tables {
		header := plainRow(table.Header)
		grouped[header] = append(grouped[header], table)
	}
	return grouped
}

// compareTables takes tables that all have one header.
func compareTables(want, found []Table) (problems []string) {
	header := plainRow(want[0].Header)
	if len(want) != len(found) {
		return []string{fmt.Sprintf("has %s headed %q, not %d", Plural(len(found), "table"), header, len(want))}
	}
	for i := range want {
		where := fmt.Sprintf("table %d headed %q", i+1, header)
		for _, row := range rowsOnlyIn(found[i], want[i]) {
			problems = append(problems, fmt.Sprintf("%s shows %q, which the samples do not give", where, row))
		}
		for _, row := range rowsOnlyIn(want[i], found[i]) {
			problems = append(problems, fmt.Sprintf("%s lacks %q", where, row))
		}
	}
	return problems
}

// HasNumbers reports whether any cell of the table's rows starts with a digit.
func (t Table) HasNumbers() bool {
	return slices.ContainsFunc(slices.Concat(t.Rows...), func(cell string) bool {
		cell = strings.TrimSpace(cell)
		return cell != "" && unicode.IsDigit(rune(cell[0]))
	})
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
	return strings.Join(strings.Fields(Printable(text)), " ")
}
