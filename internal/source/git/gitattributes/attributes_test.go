package gitattributes

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var samples = []string{
	"* text=auto\n*.bat text eol=crlf\n*.png binary\n",
	"\ufeff*.bat\teol=crlf\r\n\r\n# *.bat -text\r\n  b.bat   !eol  \r\n",
	"*.bin filter=lfs diff=lfs merge=lfs -text\na/** -filter\n",
	"[attr]dos text eol=crlf\n*.bat dos\n[attr]binary -diff\n*.png binary\na/*.bat -dos",
	"[attr]p q\n[attr]q p r\n* p",
	"\"a/c d.bat\" eol=lf\na/c[[:space:]]d.bat text\n/b.bat crlf",
	"a/ text\na text\n!b.bat text\n\\!b.bat eol=lf",
	"*.bat text -text\n*.png -text text=\n",
	"*.bat eol=crlf bad/name\n*.png - text",
	"\"b.bat \" text\n\"#x\" text\n\"b.bat\\nx.png\" eol=lf",
}

var samplePaths = []string{"b.bat", "a/b.bat", "a/c d.bat", "a/z/t.bin", "t.bin", "x.png", "!b.bat", "#x"}

func TestAttributesAgreeWithGit(t *testing.T) {
	dir := t.TempDir()
	git := func(args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "GIT_ATTR_NOSYSTEM=1", "GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(out)
	}
	git("init", "-q")
	values := map[string]string{Set: "set", Unset: "unset"}
	for _, text := range samples {
		if err := os.WriteFile(filepath.Join(dir, ".gitattributes"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		want, got := map[string]string{}, map[string]string{}
		fields := strings.Split(git(append([]string{"check-attr", "-z", "--all", "--"}, samplePaths...)...), "\x00")
		for ; len(fields) >= 3; fields = fields[3:] {
			if fields[2] != "" {
				want[fields[0]+" "+fields[1]] = fields[2]
			}
		}
		for _, path := range samplePaths {
			for name, value := range (Rules{}).With("", text).Of(path) {
				if word, special := values[value]; special {
					got[path+" "+name] = word
				} else if value != "" {
					got[path+" "+name] = value
				}
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("%q:\ngot     %q\nGit has %q", text, got, want)
		}
	}
}

func TestADeeperFileOverridesAndDefinesNoMacro(t *testing.T) {
	root := Rules{}.With("", "*.bat eol=crlf text")
	deeper := root.With("a/", "[attr]text eol=none\n/b.bat eol=lf")
	if deeper.Of("a/b.bat")["eol"] != "lf" || deeper.Of("a/c.bat")["eol"] != "crlf" || root.Of("b.bat")["eol"] != "crlf" {
		t.Errorf("got %q and %q", deeper.Of("a/b.bat"), deeper.Of("a/c.bat"))
	}
}

// No text makes a lookup panic or loop, and line ends and a BOM change nothing.
func FuzzAttributes(f *testing.F) {
	for i, text := range samples {
		f.Add(text, samplePaths[i%len(samplePaths)])
	}
	f.Fuzz(func(t *testing.T, text, path string) {
		text = "\n" + text
		got := Rules{}.With("", text).Of(path)
		saved := Rules{}.With("", "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")).Of(path)
		if !maps.Equal(got, saved) {
			t.Errorf("got %q, and with CRLF %q", got, saved)
		}
	})
}
