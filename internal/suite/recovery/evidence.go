package recovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/argonbench/argonbench/internal/atomicfile"
	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/suite"
)

// failureKey holds the failure of a run, once a check has failed.
const failureKey = "failure"

// keepEvidence writes what is known of a part that failed, and returns the failure.
// An interrupted part is no evidence: it is measured anew.
func (p plan) keepEvidence(ctx context.Context, failed Part, failure error) error {
	if ctx.Err() != nil {
		return failure
	}
	r := &Result{Config: p.config, Header: bundle.Header{Environment: p.run.Environment, Provenance: p.run.Provenance}}
	var routine Part
	passed, err := p.run.Load(suite.CellKey(routinePart), &routine)
	if passed {
		r.Parts = append(r.Parts, routine)
	}
	r.Parts = append(r.Parts, failed)
	summary := r.summary()
	summary.Failure = p.run.Scrubber.Portable(failed.Name + ": " + failure.Error())
	err = cmp.Or(err,
		p.run.Save(failureKey, summary.Failure),
		atomicfile.WriteJSON(p.run.Path(SummaryFile), summary),
		atomicfile.WriteJSON(p.run.Path(SamplesFile), r.Parts))
	if err != nil {
		return errors.Join(failure, fmt.Errorf("keep the evidence: %w", err))
	}
	return fmt.Errorf("%w\nThe evidence is in the run's %s, %s and %s/%s.log", failure, SummaryFile, SamplesFile, bundle.LogsDir, bundle.Subject)
}

// checkNotFailed makes a failed check final. These faults are races, so a
// second try could pass, and would then overwrite the evidence.
func (p plan) checkNotFailed() error {
	var failure string
	if failed, err := p.run.Load(failureKey, &failure); err != nil || !failed {
		return err
	}
	return fmt.Errorf("this run has failed a check, which is final: start a new one. It failed in the %s", failure)
}
