package audit

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/atomicfile"
	"github.com/argonbench/argonbench/internal/sys/progress"
)

//go:embed short.steps
var shortText string

// StepsFile has the steps that show the fault, in the directory of a run that has failed.
const StepsFile = "audit.steps"

// Flag declares -audit, which is true unless the audit is to be skipped.
func Flag(flags *flag.FlagSet, skip *bool) {
	flags.Var((*opposite)(skip), "audit", "check the engine against a model before measuring; -audit=false skips that, and the report says so")
}

// An opposite is a boolean flag that stores the opposite of what it is given.
type opposite bool

func (o *opposite) IsBoolFlag() bool { return true }
func (o *opposite) Get() any         { return !bool(*o) }
func (o *opposite) String() string   { return strconv.FormatBool(!bool(*o)) }

func (o *opposite) Set(text string) error {
	value, err := strconv.ParseBool(text)
	if err != nil {
		return errors.New("it is true or false")
	}
	*o = opposite(!value)
	return nil
}

// Short returns a suite's Audit: the short program, run once on each binary of the run.
func Short(run *suite.Run, skip bool) func(context.Context) (bundle.Audit, error) {
	return func(ctx context.Context) (record bundle.Audit, err error) {
		if skip {
			run.Progress.Logf("audit     skipped, as asked")
			return bundle.Audit{Skipped: true}, nil
		}
		for _, side := range run.Provenance.Sides() {
			_, build := run.Provenance.Of(side)
			if record.Covers(build.BinarySHA256) {
				continue
			}
			began := time.Now()
			run.Progress.Statusf("auditing the %s", side)
			o, err := play(ctx, run, side, mustParse(shortText), quick)
			if err == nil && o.miss != nil {
				err = errors.Join(o.failure(), keepSteps(run, o))
			}
			if err != nil {
				return record, fmt.Errorf("the audit of the %s: %w", side, err)
			}
			record.Passed = append(record.Passed, bundle.AuditPass{BinarySHA256: build.BinarySHA256, Steps: o.taken.tally(), Lacking: o.lacking})
			run.Progress.Logf("audit     the %s agrees with the model in %s: %s",
				side, page.Plural(len(o.taken), "step"), progress.Duration(time.Since(began)))
		}
		return record, nil
	}
}

// tally counts the steps of each kind.
func (p program) tally() map[string]int {
	counts := map[string]int{}
	for _, s := range p {
		counts[s.verb]++
	}
	return counts
}

// failure says at which step an outcome missed, and how.
func (o outcome) failure() error {
	return fmt.Errorf("step %d, `%.200s`: %w", len(o.taken), o.taken[len(o.taken)-1], o.miss)
}

// keepSteps writes the steps of a miss, and returns an error that says where they are.
func keepSteps(run *suite.Run, o outcome) error {
	var text strings.Builder
	for line := range strings.Lines(run.Scrubber.Portable(o.failure().Error())) {
		fmt.Fprintln(&text, "#", strings.TrimSpace(line))
	}
	if err := atomicfile.Write(run.Path(StepsFile), []byte(text.String()+o.taken.String())); err != nil {
		return fmt.Errorf("keep the steps: %w", err)
	}
	return fmt.Errorf("the steps are in %s; argonbench audit takes that file as -replay, and with -shrink 1m cuts it down", run.Path(StepsFile))
}
