// Command adapter serves the baseline engine to the suite.
package main

import (
	"github.com/argonbench/argonbench/internal/engine/baseline"
	"github.com/argonbench/argonbench/internal/engine/protocol"
)

func main() { protocol.Main(baseline.Open) }
