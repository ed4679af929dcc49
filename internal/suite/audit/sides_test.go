package audit

import (
	"slices"
	"testing"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/dev/testkit/enginetest"
)

func TestOnlyWhatTheBaseGetsRightIsNewlyWrong(t *testing.T) {
	t.Parallel()
	const fault = "checkout reorders fields"
	mongo := enginetest.Deployment(t)
	order := trials[slices.IndexFunc(trials, func(t trial) bool { return t.ID == "field-order" })]
	for baseFault, want := range map[string]bool{"": true, fault: false} {
		run := enginetest.Run(t, mongo, fault)
		enginetest.Plant(t, run, bundle.Base, baseFault)
		if got, err := order.newlyWrong(t.Context(), run); got != want || err != nil {
			t.Errorf("against a base with the fault %q: %v, %v", baseFault, got, err)
		}
	}
}
