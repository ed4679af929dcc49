package publish

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/atomicfile"
	"github.com/argonbench/argonbench/internal/sys/desktop"
)

const indexHead = `# Published results

A bundle is never edited. ` + "`argonbench verify FOLDER`" + ` checks one, and
` + "`argonbench reproduce FOLDER`" + ` runs it again. ` + "`argonbench publish`" + ` writes this page.

`

// WriteIndex lists every bundle under dir in its README.md.
func WriteIndex(ctx context.Context, dir string, kinds []suite.Kind) error {
	text, err := Index(ctx, dir, kinds)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, "README.md"), []byte(text))
}

// Index returns the text of that page.
func Index(ctx context.Context, dir string, kinds []suite.Kind) (string, error) {
	folders, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	var entries []*entry
	studies := page.Table{Header: []string{"Report", "Comparisons"}}
	for _, folder := range folders {
		name := folder.Name()
		if !folder.IsDir() || strings.HasPrefix(name, ".") || desktop.IsLitter(name) {
			continue
		}
		if steps, err := os.ReadDir(filepath.Join(dir, name, bundle.StepsDir)); err == nil {
			studies.SetLink(len(studies.Rows), 0, page.Link{Text: name, Path: name + "/" + bundle.MarkdownFile})
			studies.Rows = append(studies.Rows, []string{name, page.Count(len(steps))})
			continue
		}
		e, err := describe(ctx, filepath.Join(dir, name), kinds)
		if err != nil {
			return "", fmt.Errorf("index %s: %w", filepath.Join(dir, name), err)
		}
		entries = append(entries, e)
	}
	return index(entries, studies), nil
}

// index leads with the current bundles, Argon's first, and folds away those that have a successor.
func index(entries []*entry, studies page.Table) string {
	slices.SortStableFunc(entries, func(a, b *entry) int { return b.header.StartedAt.Compare(a.header.StartedAt) })
	current, replaced := sift(entries)
	slices.SortStableFunc(current, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.shelf(), b.shelf()), cmp.Compare(a.rank(), b.rank()))
	})
	text := indexHead + page.Markdown(shelves(current))
	if len(studies.Rows) > 0 {
		text += "\n" + page.Markdown([]page.Block{page.Heading("Histories and bisections"), studies})
	}
	if len(replaced.Rows) > 0 {
		text += fmt.Sprintf("\n<details><summary>Measured again since: %s</summary>\n\n%s\n</details>\n",
			page.Plural(len(replaced.Rows), "bundle"), page.Markdown([]page.Block{replaced}))
	}
	return text + "\n" + page.Markdown(figures(current))
}

// sift takes entries newest first. It returns those that nothing replaces, and a table of the rest.
func sift(entries []*entry) (current []*entry, replaced page.Table) {
	replaced.Header = []string{"Date", "Bundle", "Outcome", "Successor", "Why"}
	for _, e := range entries {
		i := slices.IndexFunc(current, func(later *entry) bool { return later.replaces(e) != "" })
		if i < 0 {
			current = append(current, e)
			continue
		}
		successor, row := current[i], len(replaced.Rows)
		replaced.Rows = append(replaced.Rows, []string{e.date(), e.link.Text, e.outcome(), successor.link.Text, successor.replaces(e)})
		replaced.SetLink(row, 1, e.link)
		replaced.SetLink(row, 3, successor.link)
	}
	return current, replaced
}

func shelves(entries []*entry) (blocks []page.Block) {
	for shelf := ofArgon; shelf <= ofBaseline; shelf++ {
		table := page.Table{Header: []string{"Date", "Bundle", "Suite", "Subject", "Scope", "Outcome"}}
		for _, e := range entries {
			if e.shelf() == shelf {
				table.SetLink(len(table.Rows), 1, e.link)
				table.Rows = append(table.Rows, []string{e.date(), e.link.Text, e.header.Suite, e.outline.Subject, e.outline.Scope, e.outcome()})
			}
		}
		if len(table.Rows) > 0 {
			blocks = append(blocks, page.Heading(shelfTitles[shelf]), table)
		}
	}
	return blocks
}

func figures(entries []*entry) []page.Block {
	blocks := []page.Block{
		page.Heading("Headline figures"),
		page.Paragraph("These are medians. Times from different bundles are not comparable: each report says where it ran."),
	}
	for _, e := range entries {
		if len(e.headlines.Rows) == 0 {
			continue
		}
		host := e.header.Environment
		where := fmt.Sprintf("Measured: %s, on %s with %s.",
			e.outline.Subject, cmp.Or(host.CPU, "an unnamed processor"), page.Plural(host.LogicalCPUs, "logical CPU"))
		if e.outline.Disturbed {
			where += " The host was busy with other work, so some times may be too long."
		}
		blocks = append(blocks, page.Subheading(e.link.Text), page.Paragraph(where), e.headlines)
	}
	return blocks
}
