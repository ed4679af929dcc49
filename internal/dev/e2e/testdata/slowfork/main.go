// Command adapter is the baseline, with timed forks so slow that no load can hide it.
package main

import (
	"context"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/engine/baseline"
	"github.com/argonbench/argonbench/internal/engine/protocol"
)

type slow struct{ protocol.Engine }

func (s slow) Fork(ctx context.Context, parent, name string) (string, error) {
	if strings.HasPrefix(name, "fork-") {
		time.Sleep(300 * time.Millisecond)
	}
	return s.Engine.Fork(ctx, parent, name)
}

func main() {
	protocol.Main(func(ctx context.Context, uri, metadata string) (protocol.Engine, error) {
		engine, err := baseline.Open(ctx, uri, metadata)
		return slow{engine}, err
	})
}
