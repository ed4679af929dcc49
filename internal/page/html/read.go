package html

import (
	"bytes"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/argonbench/argonbench/internal/page"
)

// parse reads a page as a browser would. A stranger may have written it.
func parse(report []byte) (*html.Node, error) {
	root, err := html.Parse(bytes.NewReader(report))
	if err != nil {
		return nil, fmt.Errorf("read the HTML report: %w", err)
	}
	return root, nil
}

// The elements and attributes that can neither run nor fetch anything.
var (
	inertElements = strings.Fields(`html head meta title style body header nav main footer section aside div span p
		h1 h2 h3 h4 a b i em strong small sub sup code pre br wbr hr ul ol li dl dt dd details summary figure figcaption
		table caption thead tbody tfoot tr th td svg g path line polyline polygon rect circle text tspan`)
	inertAttributes = strings.Fields(`id class style lang title role tabindex scope colspan rowspan open charset name
		content http-equiv href viewBox preserveAspectRatio d points x y x1 x2 y1 y2 dx dy cx cy r rx ry width height`)
	// A backslash could spell any of the others.
	fetchingStyle = regexp.MustCompile(`(?i)url\(|src\(|image(-set)?\(|@import|\\`)
)

// Loads names each way in which the page could run a script, or fetch anything.
func Loads(report []byte) (problems []string) {
	root, err := parse(report)
	if err != nil {
		return []string{err.Error()}
	}
	for node := range root.Descendants() {
		if node.Type != html.ElementNode {
			continue
		}
		if problem := loads(node); problem != "" && !slices.Contains(problems, problem) {
			problems = append(problems, problem)
		}
		if len(problems) == 10 {
			break
		}
	}
	return problems
}

func loads(element *html.Node) string {
	switch {
	case element.DataAtom == atom.Script:
		return "it has a script"
	case !slices.Contains(inertElements, element.Data):
		return fmt.Sprintf("it has a <%.40s> element, which could run a script or load something", element.Data)
	case element.DataAtom == atom.Style && fetchingStyle.MatchString(readText(element)):
		return "its style sheet could load something"
	}
	for _, a := range element.Attr {
		if !inert(element, a) {
			return fmt.Sprintf("a <%s> has %.40s=%.80q, which could run a script or load something", element.Data, a.Key, a.Val)
		}
	}
	return ""
}

func inert(element *html.Node, a html.Attribute) bool {
	switch a.Key {
	case "style":
		return !fetchingStyle.MatchString(a.Val)
	case "http-equiv":
		return strings.EqualFold(a.Val, "Content-Security-Policy")
	case "charset": // in another encoding, a browser would read another page than this
		return strings.EqualFold(a.Val, "utf-8")
	case "href": // only to a place on the page, or a file beside it
		to, err := url.Parse(strings.ReplaceAll(strings.TrimSpace(a.Val), `\`, "/"))
		return element.Data == "a" && err == nil && to.Scheme == "" && to.Host == "" && !strings.HasPrefix(to.Path, "/")
	}
	return slices.Contains(inertAttributes, a.Key) || strings.HasPrefix(a.Key, "aria-") || strings.HasPrefix(a.Key, "data-")
}

// Tables returns the page's tables, in order, from the text that they show.
func Tables(report []byte) (tables []page.Table, err error) {
	root, err := parse(report)
	if err != nil {
		return nil, err
	}
	for node := range root.Descendants() {
		if node.DataAtom == atom.Table {
			tables = append(tables, readTable(node))
		}
	}
	return tables, nil
}

func readTable(node *html.Node) page.Table {
	var rows [][]string
	for section := range node.ChildNodes() {
		for row := range section.ChildNodes() {
			if row.DataAtom == atom.Tr {
				rows = append(rows, readRow(row))
			}
		}
	}
	t := page.Table{Figures: slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "data-figures" })}
	if len(rows) > 0 {
		t.Header, t.Rows = rows[0], append(t.Rows, rows[1:]...)
	}
	return t
}

func readRow(row *html.Node) []string {
	var cells []string
	for node := range row.ChildNodes() {
		if node.DataAtom == atom.Td || node.DataAtom == atom.Th {
			cells = append(cells, readText(node))
		}
	}
	return cells
}

func readText(parent *html.Node) string {
	var text strings.Builder
	for node := range parent.Descendants() {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		}
	}
	return text.String()
}
