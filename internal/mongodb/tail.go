package mongodb

import (
	"bytes"
	"strings"
	"sync/atomic"

	"github.com/argonbench/argonbench/internal/sys/proc"
)

// A logTail keeps the end of mongod's log, which is written to it line by line.
type logTail struct {
	all, errors proc.Tail
	crashed     atomic.Bool
}

func (t *logTail) Write(line []byte) (int, error) {
	fatal := bytes.Contains(line, []byte(`"s":"F"`))
	if fatal {
		t.crashed.Store(true)
	}
	if fatal || bytes.Contains(line, []byte(`"s":"E"`)) {
		_, _ = t.errors.Write(line) // a Tail cannot fail
	}
	return t.all.Write(line)
}

// crashedFrom reports whether mongod has crashed, with a cause among its last errors.
func (t *logTail) crashedFrom(cause string) bool {
	return t.crashed.Load() && strings.Contains(t.errors.String(), cause)
}

// explain adds the last lines to err. After a crash those are a stack trace, so it adds the last errors instead.
func (t *logTail) explain(err error) error {
	if t.crashed.Load() {
		return t.errors.Explain(err)
	}
	return t.all.Explain(err)
}
