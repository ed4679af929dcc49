package publish

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/bundle/verify"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/atomicfile"
)

const indexHead = `# Published results

Each folder is a bundle, and is never edited. ` + "`argonbench verify FOLDER`" + ` checks it, and
` + "`argonbench reproduce FOLDER`" + ` runs it again. ` + "`argonbench publish`" + ` writes this page.

| Date | Bundle | Suite | Subject | Scope |
|---|---|---|---|---|
`

// WriteIndex lists every bundle under dir in its README.md, newest first.
func WriteIndex(dir string, kinds []suite.Kind) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var rows []string
	for _, entry := range entries {
		if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		row, err := indexRow(dir, entry.Name(), kinds)
		if err != nil {
			return fmt.Errorf("index %s: %w", filepath.Join(dir, entry.Name()), err)
		}
		rows = append(rows, row)
	}
	slices.Sort(rows) // each starts with its date
	slices.Reverse(rows)
	return atomicfile.Write(filepath.Join(dir, "README.md"), []byte(indexHead+strings.Join(rows, "")))
}

func indexRow(dir, name string, kinds []suite.Kind) (string, error) {
	result, err := verify.Read(context.Background(), filepath.Join(dir, name), kinds)
	if err != nil {
		return "", err
	}
	if problems := result.Check(); len(problems) > 0 {
		return "", fmt.Errorf("raw.json: %s", problems[0])
	}
	header, outline := result.Head(), result.Outline()
	return fmt.Sprintf("| %s | [%s](%s/%s) | %s | %s | %s |\n",
		header.StartedAt.UTC().Format(time.DateOnly), page.Escape(name), url.PathEscape(name), bundle.MarkdownFile,
		cmp.Or(header.Suite, kinds[0].Name), page.Escape(outline.Subject), page.Escape(outline.Scope)), nil
}
