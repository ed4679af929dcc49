// Package report is the stage that writes raw.json and its renderings.
package report

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/bundle/render"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/pipeline"
)

// Stage returns the stage.
func Stage(run *suite.Run, s suite.Suite) pipeline.Stage {
	return pipeline.Stage{Name: "report", Run: func(context.Context) error {
		result, err := assemble(run, s)
		if err != nil {
			return err
		}
		run.Progress.Logf("report    %s, %s, %s", bundle.RawFile, bundle.MarkdownFile, bundle.HTMLFile)
		return render.Write(run.Path(), result)
	}}
}

func assemble(run *suite.Run, s suite.Suite) (suite.Result, error) {
	header := bundle.Header{
		SchemaVersion: bundle.SchemaVersion, BundleFormat: bundle.Format, Suite: run.Plan.Suite, Complete: true,
		StartedAt: run.StartedAt(), FinishedAt: time.Now().UTC(), Resumes: run.Resumes(), Provenance: run.Provenance,
	}
	if run.Plan.Original != nil {
		header.Reproduces = &run.Plan.Original.Record
	}
	if err := load(run, suite.EnvironmentKey, &header.Environment); err != nil {
		return nil, err
	}
	header, err := header.AsStored()
	if err != nil {
		return nil, err
	}
	measured, err := s.Cells()
	if err != nil {
		return nil, err
	}
	cells := make([]json.RawMessage, len(measured))
	for i, cell := range measured {
		if err := load(run, suite.CellKey(cell.ID), &cells[i]); err != nil {
			return nil, err
		}
	}
	return s.Result(header, cells)
}

func load(run *suite.Run, key string, value any) error {
	found, err := run.Load(key, value)
	if err == nil && !found {
		return fmt.Errorf("the run's record of %s is gone", key)
	}
	return err
}
