package html

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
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
			if attribute.Key != "id" && attribute.Key != "href" { // these keep only letters and digits
				appearances += strings.Count(attribute.Val, text)
			}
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

func TestEveryPartCanBeLinkedTo(t *testing.T) {
	report, err := Render(page.Document{
		Lead: []page.Block{page.Paragraph("Opening"), page.Heading("Same")},
		Body: []page.Block{
			page.Heading("Same"), page.Subheading("Same 2"), page.Subheading("…"),
			page.Details{Title: "1,000 documents, 4 workers"},
		},
		Data: "raw.json",
	})
	testkit.Must(t, err)
	for _, id := range []string{"same", "same_2", "same-2", "section", "1000-documents-4-workers"} {
		if strings.Count(string(report), `id="`+id+`"`) != 1 || !strings.Contains(string(report), `href="#`+id+`"`) {
			t.Errorf("the page should have the id %s once, and a link to it", id)
		}
	}
	order := regexp.MustCompile(`(?s)Opening.*<nav.*"#same".*"#same_2".*"raw.json".*</nav>.*id="same"`)
	if !order.Match(report) {
		t.Error("the contents should follow the opening, and list both sections and raw.json")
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
