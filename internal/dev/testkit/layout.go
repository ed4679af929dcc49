package testkit

import (
	"encoding/json"
	"fmt"
	"html"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A look is one page as a browser drew it, at one width and in one colour scheme.
type look struct {
	Where       string
	Faults      []string
	FirstScreen string
}

// CheckLayout draws a report in Chromium, as on a phone and on a desk, light and dark. It
// demands that nothing is cut off, faint or linked to nowhere, and that each text is on
// the first screen.
func CheckLayout(t *testing.T, path string, firstScreen ...string) {
	t.Helper()
	for _, l := range looks(t, path) {
		for _, fault := range l.Faults {
			t.Errorf("%s: %s", l.Where, fault)
		}
		for _, text := range firstScreen {
			if !strings.Contains(l.FirstScreen, text) {
				t.Errorf("%s: no %q on the first screen:\n%s", l.Where, text, l.FirstScreen)
			}
		}
	}
}

// looks loads the report in four frames of one page. A frame has its own
// width, and takes the colour scheme that its element names.
func looks(t *testing.T, path string) (looks []look) {
	t.Helper()
	var frames strings.Builder
	frames.WriteString("<!doctype html><meta charset=utf-8>")
	for _, width := range []int{390, 1280} {
		for _, scheme := range []string{"light", "dark"} {
			fmt.Fprintf(&frames, `<iframe width=%d height=844 style="color-scheme:%s" src="%s"></iframe>`,
				width, scheme, html.EscapeString(fileURL(t, path)))
		}
	}
	dir := t.TempDir()
	Write(t, dir, "frames.html", frames.String()+"<script>"+Read(t, Root(), "internal/dev/testkit/testdata/layout.js")+"</script>")
	dom := OpenPage(t, filepath.Join(dir, "frames.html"), "--allow-file-access-from-files", "--hide-scrollbars")
	found := regexp.MustCompile(`(?s)<output>(.*)</output>`).FindStringSubmatch(dom)
	if found == nil || json.Unmarshal([]byte(html.UnescapeString(found[1])), &looks) != nil || len(looks) != 4 {
		t.Fatalf("the browser did not measure %s:\n%.2000s", path, dom)
	}
	return looks
}
