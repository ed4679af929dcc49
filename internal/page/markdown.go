package page

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// Markdown renders the document as GitHub's Markdown, less its charts.
func (d Document) Markdown() []byte {
	return []byte("# " + Escape(d.Title) + "\n\n" + Markdown(slices.Concat(d.Lead, d.Body)))
}

// Markdown renders blocks, for a text that is not a whole document.
func Markdown(blocks []Block) string { return strings.Join(appendMarkdown(nil, blocks), "\n\n") + "\n" }

func appendMarkdown(parts []string, blocks []Block) []string {
	for _, block := range blocks {
		switch b := block.(type) {
		case Heading:
			parts = append(parts, "## "+Escape(string(b)))
		case Subheading:
			parts = append(parts, "### "+Escape(string(b)))
		case Paragraph:
			parts = append(parts, Escape(string(b)))
		case List:
			parts = append(parts, bullets(b, Escape))
		case Facts:
			parts = append(parts, bullets(b, func(f Fact) string { return "**" + Escape(f.Name) + ":** " + Escape(f.Value) }))
		case Terms:
			parts = appendMarkdown(parts, []Block{Facts(b)})
		case Links:
			parts = append(parts, bullets(b, Link.Markdown))
		case Command:
			if len(parts) > 0 && listItem.MatchString(parts[len(parts)-1]) {
				parts = append(parts, "---") // or the indented lines would be the list's prose, and not code
			}
			parts = append(parts, "    "+strings.ReplaceAll(string(b), "\n", "\n    "))
		case Notice:
			parts = append(parts, strings.TrimSpace(fmt.Sprintf("> **%s** %s", Escape(b.Title), Escape(b.Text))))
		case Table:
			parts = append(parts, b.markdown())
		case Details:
			parts = appendMarkdown(append(parts, "### "+Escape(b.Title)), b.Blocks)
		}
	}
	return parts
}

// URL returns the link's path, escaped so that it cannot name a scheme or a host.
func (l Link) URL() string {
	parts := strings.Split(strings.TrimLeft(l.Path, "/"), "/")
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(url.PathEscape(part), ":", "%3A")
	}
	return strings.Join(parts, "/")
}

// Markdown renders the link.
func (l Link) Markdown() string { return "[" + Escape(l.Text) + "](" + l.URL() + ")" }

func bullets[Item any](items []Item, text func(Item) string) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = "- " + text(item)
	}
	return strings.Join(lines, "\n")
}

func (t Table) markdown() string {
	rules := make([]string, len(t.Header))
	for column := range rules {
		if rules[column] = "---"; t.Numeric(column) {
			rules[column] = "---:"
		}
	}
	lines := []string{markdownRow(t.Header), "|" + strings.Join(rules, "|") + "|"}
	for _, row := range t.Rows {
		lines = append(lines, markdownRow(row))
	}
	return strings.Join(lines, "\n")
}

func markdownRow(cells []string) string {
	var row strings.Builder
	for _, cell := range cells {
		row.WriteString("| " + Escape(cell) + " ")
	}
	return row.String() + "|"
}

// Numeric reports whether a column holds numbers, and so is aligned right.
func (t Table) Numeric(column int) bool {
	for _, row := range t.Rows {
		if digits := strings.TrimLeft(row[column], "+-−×–<"); digits != "" && !unicode.IsDigit(rune(digits[0])) {
			return false
		}
	}
	return column > 0
}

// Escape makes text stay text in Markdown, on one line. It leaves alone an underscore
// inside a word, which Markdown does too, so that metric names can be searched for.
func Escape(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var out strings.Builder
	for i, r := range runes {
		switch {
		case r == '<':
			out.WriteString("&lt;")
			continue
		case strings.ContainsRune("\\`*[]|&~$", r),
			r == '_' && (!inWord(i-1) || !inWord(i+1)),
			i == 0 && strings.ContainsRune("#>+-", r) && !inWord(1):
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
