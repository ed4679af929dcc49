package seed

import (
	"context"
	"strings"
	"syscall"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/dev/testkit/stagetest"
	"github.com/argonbench/argonbench/internal/suite"
)

func TestSeedingEndsWhenMongodDies(t *testing.T) {
	run := stagetest.Run(t)
	testkit.Must(t, Stage(run, suite.Suite{}).Run(t.Context())) // a suite may have nothing to seed

	run.Mongo = testkit.Deployment(t)
	err := Stage(run, suite.Suite{Seed: func(ctx context.Context) error {
		testkit.Must(t, syscall.Kill(run.Mongo.PIDs(ctx)[0], syscall.SIGKILL))
		<-ctx.Done() // as the driver would wait for it to come back
		return ctx.Err()
	}}).Run(t.Context())
	if err == nil || !strings.Contains(err.Error(), "mongod died") {
		t.Errorf("it gave: %v", err)
	}
}
