package git

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// A file past these limits, or one that the patch has no room for, is only named.
const (
	maxDiffed      = 2 << 20
	maxDiffedLines = 100_000
	maxPatch       = 16 << 20
)

// A side is a file before or after a change.
type side struct {
	version
	text string
}

func (s side) exists() bool { return s.mode != 0 }

func (s side) sameKind(other side) bool {
	return (s.mode == filemode.Symlink) == (other.mode == filemode.Symlink)
}

// A patch is a diff in Git's format. The files that it cannot show are named
// before the first diff, where they do not keep `git apply` from the others.
type patch struct{ omitted, diffs bytes.Buffer }

func (p *patch) bytes() []byte { return append(p.omitted.Bytes(), p.diffs.Bytes()...) }

// room returns the size of the largest file that may still be diffed.
func (p *patch) room() int64 { return int64(min(maxDiffed, maxPatch-p.diffs.Len())) }

func (p *patch) omit(kind, path string) {
	fmt.Fprintf(&p.omitted, "%s files %s and %s differ\n", kind, quote("a/"+path), quote("b/"+path))
}

func (p *patch) add(path string, old, updated side) {
	switch {
	case old.version == updated.version:
	case strings.Contains(old.text, "\x00") || strings.Contains(updated.text, "\x00"):
		p.omit("Binary", path)
	case max(strings.Count(old.text, "\n"), strings.Count(updated.text, "\n")) > maxDiffedLines:
		p.omit("Large", path)
	case old.exists() && updated.exists() && !old.sameKind(updated):
		p.diff(path, old, side{})
		p.diff(path, side{}, updated)
	default:
		p.diff(path, old, updated)
	}
}

func (p *patch) diff(path string, old, updated side) {
	from, to := quote("a/"+path), quote("b/"+path)
	fmt.Fprintf(&p.diffs, "diff --git %s %s\n", from, to)
	switch oldMode, newMode := uint32(old.mode), uint32(updated.mode); {
	case !old.exists():
		from = "/dev/null"
		fmt.Fprintf(&p.diffs, "new file mode %o\n", newMode)
	case !updated.exists():
		to = "/dev/null"
		fmt.Fprintf(&p.diffs, "deleted file mode %o\n", oldMode)
	case oldMode != newMode:
		fmt.Fprintf(&p.diffs, "old mode %o\nnew mode %o\n", oldMode, newMode)
	}
	p.diffs.WriteString(udiff.Unified(from, to, old.text, updated.text))
}

// quote quotes a name that is not plain ASCII, or has spaces, in Git's way.
func quote(name string) string {
	var quoted strings.Builder
	for _, c := range []byte(name) {
		switch {
		case c == '"' || c == '\\':
			quoted.Write([]byte{'\\', c})
		case c < ' ' || c > '~':
			fmt.Fprintf(&quoted, `\%03o`, c)
		default:
			quoted.WriteByte(c)
		}
	}
	if quoted.Len() == len(name) && !strings.Contains(name, " ") {
		return name
	}
	return `"` + quoted.String() + `"`
}
