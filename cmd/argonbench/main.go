// Command argonbench runs benchmarks whose reports a stranger can check and rerun.
package main

import (
	"os"

	"github.com/argonbench/argonbench/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
