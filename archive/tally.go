package archive

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The limits of one archive, for writers and readers alike.
const (
	maxFiles     = 500_000
	maxBytes     = 4 << 30  // all content together
	maxNameBytes = 64 << 20 // all paths together
	maxPath      = 4096     // one path, or one symlink's target
	maxWindow    = 32 << 20 // what zstd may keep in memory
)

// A tally checks and hashes an archive's entries. Writers and readers share it,
// so that nothing is written that cannot be read.
type tally struct {
	manifest         []File
	source           hash.Hash
	bytes, nameBytes int64
	prefixes         []string // the last path, on top of the earlier ones that it starts with
	buffer           []byte
}

func newTally() *tally {
	return &tally{manifest: []File{}, source: sha256.New(), buffer: make([]byte, 128<<10)}
}

// admit checks that e may come next.
func (t *tally) admit(e Entry) error {
	if err := checkPath(e.Path); err != nil {
		return err
	}
	t.nameBytes += int64(len(e.Path))
	switch {
	case len(t.manifest) == maxFiles:
		return fmt.Errorf("more than the limit of %d files: leave some out", maxFiles)
	case t.nameBytes > maxNameBytes:
		return fmt.Errorf("the paths are past the limit of %d MiB in all: leave some files out", maxNameBytes>>20)
	case e.Size < 0 || e.Size > maxBytes-t.bytes:
		return fmt.Errorf("%q takes the files past the limit of %d GiB in all: leave the large ones out", e.Path, maxBytes>>30)
	case e.Symlink && (e.Size == 0 || e.Size > maxPath):
		return fmt.Errorf("the target of symlink %q is empty or past the limit of %d bytes", e.Path, maxPath)
	}
	t.bytes += e.Size
	return t.follow(e.Path)
}

func checkPath(path string) error {
	if len(path) > maxPath {
		return fmt.Errorf("the path %.60q... is past the limit of %d bytes: rename it", path, maxPath)
	}
	if strings.ContainsFunc(path, func(r rune) bool { return r < ' ' || r == 0x7f }) {
		return fmt.Errorf("the path %q has a control character: rename it", path)
	}
	if !isLocal(path) {
		return fmt.Errorf("the path %q is not a plain relative path", path)
	}
	return nil
}

// isLocal is fs.ValidPath for names that need not be UTF-8.
func isLocal(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if name == "" || name == "." || name == ".." {
			return false
		}
	}
	return true
}

// follow checks that path sorts after every earlier one, and lies below none.
func (t *tally) follow(path string) error {
	for ; len(t.prefixes) > 0; t.prefixes = t.prefixes[:len(t.prefixes)-1] {
		earlier := t.prefixes[len(t.prefixes)-1]
		if path <= earlier {
			return fmt.Errorf("%q comes after %q: paths must be sorted and distinct", path, earlier)
		}
		if rest, ok := strings.CutPrefix(path, earlier); ok {
			if rest[0] == '/' {
				return fmt.Errorf("%q lies below %q, which is not a directory", path, earlier)
			}
			break
		}
	}
	t.prefixes = append(t.prefixes, path)
	return nil
}

// copy passes an admitted entry's content on to out, and records it.
func (t *tally) copy(e Entry, out io.Writer, content io.Reader) error {
	t.source.Write(binary.BigEndian.AppendUint64(append([]byte(e.Path), 0), uint64(e.Size)))
	file := sha256.New()
	n, err := io.CopyBuffer(io.MultiWriter(out, file, t.source), io.LimitReader(content, e.Size), t.buffer)
	if err != nil {
		return fmt.Errorf("%s: %w", e.Path, err)
	}
	if more, _ := content.Read(t.buffer[:1]); n < e.Size || more > 0 {
		return fmt.Errorf("%s: the content is not the %d bytes that were declared", e.Path, e.Size)
	}
	t.manifest = append(t.manifest, File{Path: manifestPath(e.Path), SHA256: sum(file), Bytes: e.Size})
	return nil
}

func (t *tally) contents(tar hash.Hash) Contents {
	return Contents{Address: sum(tar), SourceSHA256: sum(t.source), Manifest: t.manifest}
}

func manifestPath(path string) string {
	if utf8.ValidString(path) {
		return path
	}
	quoted := strconv.Quote(path)
	return quoted[1 : len(quoted)-1]
}

func sum(h hash.Hash) string { return hex.EncodeToString(h.Sum(nil)) }
