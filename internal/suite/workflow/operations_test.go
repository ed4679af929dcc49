package workflow

import (
	"slices"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/suite"
)

func TestOperationsAreReadAsUsersTypeThem(t *testing.T) {
	for typed, want := range map[string]Operations{
		"standard":         nil,
		" GC, Diff ,diff,": {opDiff, opGC},
		"point_read tree":  {opPointRead, opTree},
		"all,undo":         {opUndo, opAll},
	} {
		var o Operations
		if err := o.Set(typed); err != nil || !slices.Equal(o, want) {
			t.Errorf("%q is read as %q (%v)", typed, []string(o), err)
		}
	}
	for typed, want := range map[string]string{",": "empty", "marge": "merge"} {
		if err := new(Operations).Set(typed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives the error %v", typed, err)
		}
	}
}

func TestTheAuditCoversWhatATimedOperationRestsOn(t *testing.T) {
	if got := (Operations{opReset, opTree}).abilities(); !slices.Equal(got, []protocol.Ability{protocol.CanReset, protocol.CanMerge}) {
		t.Errorf("a reset and a tree need %v", got)
	}
	if got := Operations(nil).abilities(); got != nil {
		t.Errorf("the standard operations need %v", got)
	}
}

func TestABudgetWithNoFigureIsToldWhy(t *testing.T) {
	for want, change := range map[string]func(*Config){
		"add undo to the operations":         func(*Config) {},
		"an engine lacks the operation undo": func(c *Config) { c.Operations, c.Lacking = Operations{opStandard, opUndo}, []string{opUndo} },
	} {
		c := Smoke()
		c.Budgets = []suite.Budget{suite.NewBudget(Undo, 1, c.Tables().Metrics)}
		change(&c)
		if err := c.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
