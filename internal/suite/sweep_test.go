package suite_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/dev/testkit/stagetest"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/pipeline"
)

func TestASweepKeepsWhatItCannotReachInTheLedger(t *testing.T) {
	run := stagetest.Run(t)
	elsewhere := pipeline.Fixture{Kind: suite.MetadataKind, Name: "theirs", Place: "another-set"}
	folder := pipeline.Fixture{Kind: "folder", Name: "remote"}
	for _, fixture := range []pipeline.Fixture{{Kind: suite.SourceKind, Name: "ours", Place: mongodb.PrivateID}, elsewhere, folder} {
		testkit.Must(t, run.Enter(fixture))
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	err := run.Sweep(ended, suite.Suite{Clean: func(ctx context.Context) error { return cmp.Or(ctx.Err(), run.Strike(folder)) }})
	if left := run.Fixtures(); err == nil || strings.Contains(err.Error(), "canceled") || !slices.Equal(left, []pipeline.Fixture{elsewhere}) {
		t.Errorf("the sweep gives %v, and leaves %v", err, left)
	}
}

func TestOnlyAWrongAnswerIsFinal(t *testing.T) {
	run := stagetest.Run(t)
	if err := run.KeepIfWrong(errors.New("the disk is full")); err == nil || suite.CheckNotFailed(run.Path()) != nil {
		t.Fatalf("a full disk gives %v, or is final", err)
	}
	_ = run.KeepIfWrong(fmt.Errorf("cell 1: %w", suite.Wrong("documents", 2, 1)))
	if err := suite.CheckNotFailed(run.Path()); err == nil || !strings.Contains(err.Error(), "expected 2, found 1") {
		t.Errorf("after a wrong answer: %v", err)
	}
}
