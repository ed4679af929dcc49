package provision

import (
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/dev/testkit/stagetest"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/suite"
)

func TestAnExistingDeploymentIsRecordedAndKeptTo(t *testing.T) {
	run, uri := stagetest.Run(t), testkit.Deployment(t).URI.Reveal()
	stage := Stage(run, suite.Suite{Members: 1})
	t.Setenv(mongodb.URIVariable, `"`+uri+`&maxPoolSize=2"`)
	testkit.Must(t, stage.Run(t.Context()))
	var recorded bundle.Environment
	if _, err := run.Load(suite.EnvironmentKey, &recorded); err != nil || recorded.URIOptions != "maxPoolSize=2" || recorded.Private {
		t.Errorf("recorded %+v (%v)", recorded, err)
	}

	left, err := run.NewMetadata()
	testkit.Must(t, err)
	testkit.Must(t, stage.Run(t.Context()))
	if len(run.Fixtures()) > 0 {
		t.Errorf("%s, which an interrupted cell left, was not dropped", left.Name)
	}

	t.Setenv(mongodb.URIVariable, uri+"&maxPoolSize=50")
	if err := stage.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "maxPoolSize=2") {
		t.Errorf("going on with other options gave: %v", err)
	}

	testkit.Must(t, run.Save(identityKey, identity{ID: "elsewhere", Version: recorded.MongoVersion}))
	if err := stage.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "another deployment") {
		t.Errorf("going on with another replica set gave: %v", err)
	}
}
