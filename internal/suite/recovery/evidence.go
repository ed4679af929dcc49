package recovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/atomicfile"
)

// failuresKey names the failures of a part that were no wrong answer. A resume may try
// the part again, and its report then tells of them: they may have been the engine's.
func failuresKey(part string) string { return "recovery-failures/" + part }

// keepEvidence writes what is known of a part that failed, and returns the failure.
// A part that a signal or a dead mongod cut short is no evidence.
func (p plan) keepEvidence(ctx context.Context, failed Part, failure error) error {
	if ctx.Err() != nil && !suite.IsWrong(failure) {
		return failure
	}
	r := &Result{Config: p.config, Header: bundle.Header{Environment: p.run.Environment, Provenance: p.run.Provenance}}
	var routine Part
	passed, err := p.run.Load(suite.CellKey(routinePart), &routine)
	if passed {
		r.Parts = append(r.Parts, routine)
	}
	r.Parts = append(r.Parts, failed)
	summary, reason := r.summary(), p.run.Scrubber.Portable(failure.Error())
	summary.Failure = failed.Name + ": " + reason
	err = cmp.Or(err,
		p.run.Save(failuresKey(failed.Name), append(failed.EarlierFailures, reason)),
		atomicfile.WriteJSON(p.run.Path(SummaryFile), summary),
		atomicfile.WriteJSON(p.run.Path(SamplesFile), r.Parts))
	if err != nil {
		return errors.Join(failure, fmt.Errorf("keep the evidence: %w", err))
	}
	return fmt.Errorf("%w\nThe evidence is in %s, %s and %s/%s.log, in %s",
		failure, SummaryFile, SamplesFile, bundle.LogsDir, bundle.Subject, p.run.Path())
}
