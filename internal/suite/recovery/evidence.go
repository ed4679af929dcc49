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

// keepEvidence writes what is known of a part that failed, and returns the failure.
// That is final: these faults are races, so a second try could pass, and would
// overwrite the evidence. An interrupted part is no evidence, and is measured anew.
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
		p.run.FailForGood(summary.Failure),
		atomicfile.WriteJSON(p.run.Path(SummaryFile), summary),
		atomicfile.WriteJSON(p.run.Path(SamplesFile), r.Parts))
	if err != nil {
		return errors.Join(failure, fmt.Errorf("keep the evidence: %w", err))
	}
	return fmt.Errorf("%w\nThe evidence is in %s, %s and %s/%s.log, in %s",
		failure, SummaryFile, SamplesFile, bundle.LogsDir, bundle.Subject, p.run.Path())
}
