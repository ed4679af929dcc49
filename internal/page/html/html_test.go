package html

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/page"
)

const markup = `"'></title></svg></style><script>|x&amp;`

// outline lists a page's elements and attributes, and counts where text appears in it.
func outline(t *testing.T, report, text string) (names []string, appearances int) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(report))
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		if node.Type == html.TextNode {
			appearances += strings.Count(node.Data, text)
			continue
		}
		names = append(names, node.Data)
		for _, attribute := range node.Attr {
			names = append(names, attribute.Key)
			appearances += strings.Count(attribute.Val, text)
		}
	}
	return names, appearances
}

func renderEverything(t *testing.T, text string) string {
	t.Helper()
	report, err := Render(everything(text))
	if err != nil {
		t.Fatal(err)
	}
	return string(report)
}

func checkTextStayedText(t *testing.T, report string) {
	t.Helper()
	want, wantCount := outline(t, renderEverything(t, "harmless"), "harmless")
	got, count := outline(t, report, markup)
	if !slices.Equal(got, want) {
		t.Error("text changed the structure of the page")
	}
	if count != wantCount || count < 100 {
		t.Errorf("the text appears whole %d times, want %d", count, wantCount)
	}
}

func TestTextStaysText(t *testing.T) {
	checkTextStayedText(t, renderEverything(t, markup))
}

func TestPageOpensInChromium(t *testing.T) {
	report := renderEverything(t, markup)
	path := filepath.Join(t.TempDir(), "a report #1.html")
	if err := os.WriteFile(path, []byte(report), 0o600); err != nil {
		t.Fatal(err)
	}
	dom := testkit.OpenPage(t, path)
	checkTextStayedText(t, dom)
	document := everything(markup)
	want := page.FigureTables(append(document.Lead, document.Body...))
	if got, err := Tables([]byte(dom)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the browser shows the tables %v, %v; want %v", got, err, want)
	}
}

func TestPageIsSelfContained(t *testing.T) {
	report := renderEverything(t, "text")
	if !strings.Contains(report, `content="default-src 'none';`) {
		t.Error("no policy forbids scripts and requests")
	}
	for _, outside := range []string{"<script", "<link", "src=", "url(", "@import", "//"} {
		if strings.Contains(report, outside) {
			t.Errorf("the page holds %q", outside)
		}
	}
}

func TestContentsLinkToHeadings(t *testing.T) {
	report := render(t, page.Heading("Same"), page.Heading("Same"))
	for _, want := range []string{`href="#section-1"`, `id="section-1"`, `href="#section-2"`, `id="section-2"`} {
		if strings.Count(report, want) != 1 {
			t.Errorf("the page should hold %s once", want)
		}
	}
}

func TestMatrixIsSmallAndDeterministic(t *testing.T) {
	blocks := matrix()
	report := render(t, blocks...)
	t.Logf("%d bytes", len(report))
	if len(report) > 2_500_000 {
		t.Errorf("the page of 27 cells has %d bytes", len(report))
	}
	if render(t, blocks...) != report || !reflect.DeepEqual(blocks, matrix()) {
		t.Error("rendering changed the document, or gave another page the second time")
	}
}
