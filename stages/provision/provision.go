// Package provision is the stage that starts, or connects to, the services
// that a suite is measured against.
package provision

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/host"
	"github.com/argonbench/argonbench/internal/sys/install"
	"github.com/argonbench/argonbench/internal/sys/secret"
	"github.com/argonbench/argonbench/pipeline"
)

// Stage returns the stage.
func Stage(run *suite.Run, s suite.Suite) pipeline.Stage {
	return pipeline.Stage{Name: "provision", Preparatory: true, Run: func(ctx context.Context) error {
		run.Environment.Host = host.Describe(ctx)
		if s.Members > 0 {
			if err := provideMongo(ctx, run, s.Members); err != nil {
				return err
			}
		}
		if s.Provision != nil {
			if err := s.Provision(ctx); err != nil {
				return err
			}
		}
		if run.Saved(suite.EnvironmentKey) {
			return nil
		}
		return run.Save(suite.EnvironmentKey, run.Environment)
	}}
}

// identity is what must not change between the cells of one run.
type identity struct {
	ID      string `json:"id"`
	Version string `json:"version"`
}

const identityKey = "deployment"

func (i identity) String() string {
	if i.ID == mongodb.PrivateID {
		return "a private MongoDB " + i.Version
	}
	return fmt.Sprintf("MongoDB %s with replica set id %s", i.Version, i.ID)
}

func provideMongo(ctx context.Context, run *suite.Run, members int) error {
	var first identity
	resumed, err := run.Load(identityKey, &first)
	if err != nil {
		return err
	}
	deployment, err := open(ctx, run, members)
	if err != nil {
		return err
	}
	now := identity{deployment.ID, deployment.Version}
	if resumed && now != first {
		return errors.Join(fmt.Errorf("the run began on %s, and cannot go on with another deployment, %s: check %s",
			first, now, mongodb.URIVariable), deployment.Close())
	}
	run.Mongo = deployment
	run.Defer(func() error {
		if len(run.Databases()) > 0 {
			return deployment.Suspend() // the next stage needs them
		}
		return deployment.Close()
	})
	if run.Environment.Deployment, err = deployment.Describe(ctx); err != nil {
		return err
	}
	if err := checkSameOptions(run); err != nil {
		return err
	}
	run.Progress.Logf("provision %s, %s", now, page.Plural(run.Environment.Members, "member"))
	if err := run.Save(identityKey, now); err != nil {
		return err
	}
	return run.DropMetadata(ctx)
}

// checkSameOptions keeps a resume from measuring its cells with other options than the report states.
func checkSameOptions(run *suite.Run) error {
	var first bundle.Environment
	resumed, err := run.Load(suite.EnvironmentKey, &first)
	if now := run.Environment.URIOptions; resumed && first.URIOptions != now {
		return fmt.Errorf("the run began with the connection options %q, and cannot go on with %q: check %s",
			first.URIOptions, now, mongodb.URIVariable)
	}
	return err
}

func open(ctx context.Context, run *suite.Run, members int) (*mongodb.Deployment, error) {
	if uri := mongodb.EnvironmentURI(); uri != "" {
		return mongodb.Connect(ctx, secret.New(uri))
	}
	binary := run.Plan.Local["mongod"]
	if binary == "" {
		var err error
		if binary, err = install.Mongod.Find(ctx, run.Progress.Logf); err != nil {
			return nil, err
		}
	}
	log, err := run.Log("mongod")
	if err != nil {
		return nil, err
	}
	return mongodb.Private{Binary: binary, Dir: run.MongoDir(), Members: members, Log: log, PrivateData: run.Data.Private()}.Start(ctx)
}

// InstallEarly begins to install the mongod that the stage will need, if there is none, so
// that this overlaps the stages before it. The stage waits for it to end, and if it failed,
// tries again and says why. stop ends an install that is no longer wanted.
func InstallEarly(ctx context.Context, run *suite.Run, s suite.Suite) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var installing sync.WaitGroup
	if s.Members > 0 && mongodb.EnvironmentURI() == "" && run.Plan.Local["mongod"] == "" {
		installing.Go(func() { _, _ = install.Mongod.Find(ctx, run.Progress.Logf) })
	}
	return func() { cancel(); installing.Wait() }
}
