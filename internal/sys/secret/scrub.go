package secret

import (
	"bytes"
	"cmp"
	"io"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Scrubber removes what it was told to hide from text that others wrote:
// logs, and the errors of drivers and tools. The zero value is ready.
type Scrubber struct {
	mu      sync.Mutex
	secrets []string
	places  []place
}

type place struct{ dir, label string }

// Hide adds a secret, as it is and as a URL would spell it.
func (s *Scrubber) Hide(value String) {
	plain := value.Reveal()
	if plain == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, spelling := range []string{plain, url.QueryEscape(plain), url.PathEscape(plain)} {
		if !slices.Contains(s.secrets, spelling) {
			s.secrets = append(s.secrets, spelling)
		}
	}
	slices.SortFunc(s.secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
}

// Label makes Portable write the absolute directory dir as label.
func (s *Scrubber) Label(dir, label string) {
	if len(dir) < 2 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.places = append(s.places, place{dir, label})
	slices.SortFunc(s.places, func(a, b place) int { return cmp.Compare(len(b.dir), len(a.dir)) })
}

// Redact removes secrets. It is for text shown to the user, who needs paths.
func (s *Scrubber) Redact(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range s.secrets {
		if plainWord.MatchString(value) {
			text = redactPlain(text, value)
		} else {
			text = strings.ReplaceAll(text, value, redacted)
		}
	}
	return text
}

// Portable removes secrets and this host's absolute paths. It is for text
// that goes into a bundle.
func (s *Scrubber) Portable(text string) string {
	text = s.Redact(text)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.places {
		text = strings.ReplaceAll(text, p.dir, p.label)
	}
	return absolutePath.ReplaceAllStringFunc(text, func(match string) string {
		before, rest, _ := strings.Cut(match, "/")
		top, _, _ := strings.Cut(rest, "/")
		if _, err := os.Lstat("/" + top); err != nil {
			return match // a URL's path, such as /api/v1
		}
		return before + "<host>/" + path.Base(rest)
	})
}

var absolutePath = regexp.MustCompile(`(?:^|[\s"'=:(\[,])/[\w.-]+(?:/[^\s"'\\:,)\]]+)+`)

// maxLine bounds the memory that a process can take by never ending a line.
const maxLine = 1 << 20

// Writer returns a writer that passes whole lines to w through Portable, and
// closes w when it is closed. It is safe for concurrent use.
func (s *Scrubber) Writer(w io.WriteCloser) io.WriteCloser {
	return &lineWriter{scrubber: s, out: w}
}

type lineWriter struct {
	mu       sync.Mutex
	scrubber *Scrubber
	out      io.WriteCloser
	pending  []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pending = append(w.pending, p...)
	end := bytes.LastIndexByte(w.pending, '\n') + 1
	if len(w.pending)-end > maxLine {
		end = len(w.pending)
	}
	return len(p), w.flush(end)
}

func (w *lineWriter) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return cmp.Or(w.flush(len(w.pending)), w.out.Close())
}

func (w *lineWriter) flush(end int) error {
	if end == 0 {
		return nil
	}
	_, err := io.WriteString(w.out, w.scrubber.Portable(string(w.pending[:end])))
	w.pending = slices.Delete(w.pending, 0, end)
	return err
}
