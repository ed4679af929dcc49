package measure

import (
	"context"
	"fmt"

	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/host"
	"github.com/argonbench/argonbench/internal/sys/progress"
)

// suspendedAttempts bounds the tries at one cell, on a machine that keeps falling asleep.
const suspendedAttempts = 3

// measureAwake measures a cell, and does so anew if the run was suspended meanwhile.
// A timer that ran across the pause is wrong, and so is a deadline that passed in it.
// A wrong answer stays wrong.
func measureAwake(ctx context.Context, run *suite.Run, cell suite.Cell) (any, error) {
	for attempt := 1; ; attempt++ {
		stopWatching := host.WatchSuspension()
		record, err := cell.Measure(ctx)
		pause := stopWatching()
		switch {
		case pause == 0 || suite.IsWrong(err) || ctx.Err() != nil:
			return record, err
		case attempt == suspendedAttempts:
			return nil, fmt.Errorf("the run was suspended in each of %d attempts: keep the machine awake", attempt)
		}
		run.Progress.Logf("measure   suspended for %s, so %s is measured anew", progress.Duration(pause), cell.Title)
		if err := run.DropMetadata(ctx); err != nil {
			return nil, err
		}
	}
}
