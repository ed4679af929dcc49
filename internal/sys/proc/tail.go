package proc

import (
	"fmt"
	"strings"
	"sync"
)

const (
	tailBytes = 8 << 10
	tailLines = 15
)

// A Tail keeps the end of a process's output, for the error if it fails. The
// zero value is ready, and safe for concurrent use.
type Tail struct {
	mu   sync.Mutex
	data []byte
	cut  bool
}

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	if excess := len(t.data) - tailBytes; excess > 0 {
		t.data, t.cut = t.data[excess:], true
	}
	return len(p), nil
}

// String returns the last lines written.
func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := strings.Split(strings.TrimSpace(string(t.data)), "\n")
	if t.cut && len(lines) > 1 {
		lines = lines[1:] // half a line could hold half a secret, which no scrubber would know
	}
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}

// Explain adds the output's last lines to err.
func (t *Tail) Explain(err error) error {
	text := t.String()
	if text == "" {
		return err
	}
	return fmt.Errorf("%w; its output ended:\n    %s", err, strings.ReplaceAll(text, "\n", "\n    "))
}
