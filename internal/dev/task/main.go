// Task does the work of the developers' Mage targets that need the project's own
// packages, which the targets must not import: see package launch.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	_ "github.com/argonbench/argonbench" // the source, for dist's stamp
	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/dev/bench"
	"github.com/argonbench/argonbench/internal/dev/calibrate"
	"github.com/argonbench/argonbench/internal/source/frozen"
)

const distBinary = "dist/argonbench"

// tasks each take the arguments that follow their name.
var tasks = map[string]func(ctx context.Context, args []string) error{
	"lint-host": lintHost,
	"dist":      dist,
	"bench":     measuring(bench.Run),
	"calibrate": measuring(calibrate.Run),
}

func main() {
	log.SetFlags(0)
	// The runs that a task starts are not the target's own children. With this set, each would think that Mage had died.
	_ = os.Unsetenv("ARGONBENCH_MAGE")
	if len(os.Args) < 2 || tasks[os.Args[1]] == nil {
		log.Fatal("run this through a Mage target; see: go tool mage -l")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := tasks[os.Args[1]](ctx, os.Args[2:])
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func dist(ctx context.Context, _ []string) error {
	source, err := frozen.Suite(ctx, archive.Store{})
	if err != nil {
		return err
	}
	log.Printf("building %s at %s", distBinary, source.Revision())
	build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-ldflags="+frozen.StampFlag(source),
		"-o", distBinary, "./cmd/argonbench")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as this task was built, so nothing is compiled again
	build.Stdout, build.Stderr = os.Stdout, os.Stderr
	if err := build.Run(); err != nil {
		return fmt.Errorf("go build: %w", err)
	}
	return nil
}

// measuring makes a task of something that measures this checkout's binary, in parts that -only picks.
func measuring(run func(ctx context.Context, binary, only string, out io.Writer) error) func(context.Context, []string) error {
	return func(ctx context.Context, args []string) error {
		flags := flag.NewFlagSet(os.Args[1], flag.ExitOnError)
		only := flags.String("only", "", "the parts to measure, as a `list`")
		_ = flags.Parse(args) // it exits on an error
		if err := dist(ctx, nil); err != nil {
			return err
		}
		return run(ctx, distBinary, *only, os.Stdout)
	}
}
