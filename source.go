// Package argonbench carries the suite's own source inside its binary. That
// copy is what a run freezes, so it cannot differ from the code that is running.
package argonbench

import (
	"embed"

	"github.com/argonbench/argonbench/internal/source/frozen"
)

// Patterns cannot leave out tests, so frozen.InSuite narrows these down.
//
//go:embed go.mod go.sum source.go archive cmd internal pipeline stages magefiles/targets*.go
var source embed.FS

func init() { frozen.Embedded = source }
