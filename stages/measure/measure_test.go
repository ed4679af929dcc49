package measure

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/dev/testkit/stagetest"
	"github.com/argonbench/argonbench/internal/suite"
)

func cell(id string, measure func() (any, error)) suite.Cell {
	return suite.Cell{ID: id, Title: id, Measure: func(context.Context) (any, error) { return measure() }}
}

func measureCells(t *testing.T, run *suite.Run, cells ...suite.Cell) error {
	return Stage(run, suite.Suite{Cells: suite.Fixed(cells)}).Run(t.Context())
}

func TestOnlyTheFailedCellIsMeasuredAgain(t *testing.T) {
	run, failure := stagetest.Run(t), errors.New("the disk is full")
	var measured []string
	cells := []suite.Cell{
		cell("a", func() (any, error) { measured = append(measured, "a"); return 1, nil }),
		cell("b", func() (any, error) { measured = append(measured, "b"); return 2, failure }),
	}
	if err := measureCells(t, run, cells...); !errors.Is(err, failure) || suite.CheckNotFailed(run.Path()) != nil {
		t.Fatalf("want a failure that can be resumed, got: %v", err)
	}
	failure = nil
	testkit.Must(t, measureCells(t, run, cells...))
	if !slices.Equal(measured, []string{"a", "b", "b"}) {
		t.Errorf("measured %v", measured)
	}
}

// suspend has a shell stop this process for a while, as Ctrl-Z and fg would.
func suspend(t *testing.T) {
	const script = `kill -s STOP "$0"; sleep 0.5; kill -s CONT "$0"; sleep 0.1`
	testkit.Must(t, exec.Command("/bin/sh", "-c", script, strconv.Itoa(os.Getpid())).Run())
}

func TestASuspendedCellIsMeasuredAnew(t *testing.T) {
	for _, firstErr := range []error{nil, errors.New("a deadline passed meanwhile")} {
		run, attempts, kept := stagetest.Run(t), 0, 0
		testkit.Must(t, measureCells(t, run, cell("a", func() (any, error) {
			if attempts++; attempts == 1 {
				suspend(t)
				return attempts, firstErr
			}
			return attempts, nil
		})))
		if _, err := run.Load(suite.CellKey("a"), &kept); err != nil || kept != 2 {
			t.Errorf("attempt %d was kept (%v)", kept, err)
		}
	}
}

func TestAWrongAnswerIsFinalEvenInASuspendedCell(t *testing.T) {
	run, wrong := stagetest.Run(t), suite.Wrong("documents", 2, 1)
	err := measureCells(t, run, cell("a", func() (any, error) {
		suspend(t)
		defer func() { wrong = nil }()
		return 0, wrong
	}))
	if !suite.IsWrong(err) || suite.CheckNotFailed(run.Path()) == nil {
		t.Errorf("it gave: %v", err)
	}
}

func TestASuspendedAuditIsNotCalledAHungEngine(t *testing.T) {
	run, attempts := stagetest.Run(t), 0
	err := audit(t.Context(), run, suite.Suite{Audit: func(context.Context) (record bundle.Audit, err error) {
		if attempts++; attempts == 1 {
			suspend(t)
			err = errors.New("a deadline passed meanwhile")
		}
		return record, err
	}})
	if err != nil || !run.Saved(suite.AuditKey) {
		t.Errorf("it gave: %v", err)
	}
}

func TestCellsBeginWithRoomAndADeadMongodHidesNoWrongAnswer(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	ctx, run := t.Context(), stagetest.Run(t)
	run.Mongo = testkit.Deployment(t)
	run.Mongo.MostDropped = 1
	crowds := cell("a", func() (any, error) {
		return 1, errors.Join(run.Mongo.Client.Database("a").CreateCollection(ctx, "a"), run.Mongo.Drop(ctx, "a"))
	})
	kills := suite.Cell{ID: "b", Measure: func(ctx context.Context) (any, error) {
		if run.Mongo.Crowded(ctx) {
			t.Error("mongod still holds the first cell's files")
		}
		testkit.Must(t, syscall.Kill(run.Mongo.PIDs(ctx)[0], syscall.SIGKILL))
		<-ctx.Done()
		return nil, suite.Wrong("documents", 2, 1)
	}}
	if err := measureCells(t, run, crowds, kills); !suite.IsWrong(err) || !strings.Contains(err.Error(), "mongod died") {
		t.Errorf("it gave: %v", err)
	}
}
