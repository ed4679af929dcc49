// Package html renders a report as one self-contained page, with no script and
// no request to the network, and reads the page's tables back.
//
// A chart is laid out in percentages of a box whose size the browser chooses.
// Only its data is stretched to that box, so its text is as large on a phone as
// on a desk.
package html

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"strings"

	"github.com/argonbench/argonbench/internal/page"
)

//go:embed *.html *.css
var files embed.FS

var templates = template.Must(template.ParseFS(files, "*.html", "*.css"))

// Render returns the document as a page. Equal documents give equal bytes.
func Render(d page.Document) ([]byte, error) {
	var r renderer
	lead := r.blocks(d.Lead)
	r.contents = nil // the contents follow the lead, and list what is still to come
	body := r.blocks(d.Body)
	text := r.execute("page", struct {
		Title      string
		Lead, Body template.HTML
		Contents   []heading
	}{d.Title, lead, body, r.contents})
	if r.err != nil {
		return nil, fmt.Errorf("render the HTML report: %w", r.err)
	}
	// A parser would read a bare carriage return as a line feed.
	return bytes.ReplaceAll([]byte(text), []byte("\r"), []byte("&#13;")), nil
}

// A renderer turns blocks into markup, and keeps the first error.
type renderer struct {
	contents []heading
	anchors  int
	err      error
}

type heading struct{ Anchor, Text string }

// A group is markup with its title or caption.
type group struct {
	Text    string
	Content template.HTML
}

func (r *renderer) blocks(blocks []page.Block) template.HTML {
	var out strings.Builder
	for _, block := range blocks {
		out.WriteString(string(r.block(block)))
	}
	return template.HTML(out.String())
}

func (r *renderer) block(block page.Block) template.HTML {
	switch b := block.(type) {
	case page.Heading:
		return r.execute("heading", r.heading(string(b)))
	case page.Subheading:
		return r.execute("subheading", b)
	case page.Paragraph:
		return r.execute("paragraph", b)
	case page.List:
		return r.execute("list", b)
	case page.Command:
		return r.execute("command", b)
	case page.Facts:
		return r.execute("facts", b)
	case page.Terms:
		return r.execute("terms", b)
	case page.Links:
		return r.execute("links", b)
	case page.Notice:
		return r.execute("notice", b)
	case page.Table:
		return r.execute("table", table{b})
	case page.Details:
		return r.execute("details", group{b.Title, r.blocks(b.Blocks)})
	case page.Charts:
		return r.execute("charts", group{b.Caption, r.charts(b.Charts)})
	}
	r.err = fmt.Errorf("no rendering for a block of type %T", block)
	return ""
}

func (r *renderer) charts(charts []page.Chart) template.HTML {
	var out strings.Builder
	for _, chart := range charts {
		out.WriteString(string(r.chart(chart)))
	}
	return template.HTML(out.String())
}

func (r *renderer) chart(chart page.Chart) template.HTML {
	switch c := chart.(type) {
	case page.Bars:
		return r.execute("bars", layOutBars(c))
	case page.Lines:
		return r.execute("lines", layOutLines(c))
	case page.Samples:
		return r.execute("samples", layOutSamples(c))
	case page.Ratios:
		return r.execute("ratios", layOutRatios(c))
	}
	r.err = fmt.Errorf("no rendering for a chart of type %T", chart)
	return ""
}

func (r *renderer) heading(text string) heading {
	r.anchors++
	h := heading{fmt.Sprint("section-", r.anchors), text}
	r.contents = append(r.contents, h)
	return h
}

// execute is the only source of markup, so all text passes html/template's escaping.
func (r *renderer) execute(name string, data any) template.HTML {
	var out strings.Builder
	if r.err == nil {
		r.err = templates.ExecuteTemplate(&out, name, data)
	}
	return template.HTML(out.String())
}
