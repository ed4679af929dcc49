//go:build ignore

// This program is Argon's adapter. Argon is not in our go.mod, so it is
// compiled only by the build stage, in a module made from Argon's own go.mod.
package main

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/argon-lab/argon/v2/pkg/walcli"

	"github.com/argonbench/argonbench/internal/engine/protocol"
)

const (
	project     = "argonbench"
	importBatch = 1000
	// A sandbox must not expire during the longest run.
	sandboxTTL = 30 * 24 * time.Hour
)

type argon struct {
	services  *walcli.Services
	uri       string
	projectID string
	capturing sync.Map // of branch ids
}

func main() {
	protocol.Main(func(_ context.Context, uri, metadata string) (protocol.Engine, error) {
		services, err := walcli.NewServicesAt(uri, metadata)
		return &argon{services: services, uri: uri}, err
	})
}

func (a *argon) Import(ctx context.Context, database string) error {
	const dryRun, sourceQuiesced = false, true
	_, err := a.services.ImportDatabase(ctx, a.uri, database, project, dryRun, importBatch, sourceQuiesced)
	return err
}

func (a *argon) Main(context.Context) (string, error) {
	imported, err := a.services.Projects.GetProjectByName(project)
	if err != nil {
		return "", err
	}
	a.projectID = imported.ID
	return imported.MainBranchID, nil
}

func (a *argon) Fork(_ context.Context, parent, name string) (string, error) {
	branch, err := a.services.Branches.CreateBranch(a.projectID, name, parent)
	if err != nil {
		return "", err
	}
	return branch.ID, nil
}

func (a *argon) Load(ctx context.Context, id string) (protocol.Branch, error) {
	s := a.services
	branch, err := s.Branches.GetBranchByID(id)
	if err != nil {
		return protocol.Branch{}, err
	}
	return protocol.Branch{
		Head: branch.HeadLSN,
		Collection: func(name string) (protocol.Documents, error) {
			return protocol.Collect(s.Materializer.MaterializeCollection(branch, name))
		},
		CollectionAt: func(name string, lsn int64) (protocol.Documents, error) {
			return protocol.Collect(s.TimeTravel.MaterializeAtLSN(branch, name, lsn))
		},
		Document: func(collection, documentID string) (map[string]any, error) {
			return s.Materializer.MaterializeDocument(branch, collection, documentID)
		},
		Snapshot: func() error {
			_, err := s.Snapshots.CreateSnapshot(ctx, id, branch.HeadLSN)
			return err
		},
		Snapshots: func() (int, error) {
			snapshots, err := s.Snapshots.ListSnapshots(ctx, id)
			return len(snapshots), err
		},
	}, nil
}

func (a *argon) Checkout(ctx context.Context, parent, name string) (string, error) {
	sandbox, err := a.services.Sandbox.Create(ctx, a.projectID, parent, name, sandboxTTL)
	if err != nil {
		return "", err
	}
	if sandbox.PhysicalDB != protocol.SandboxDatabase(sandbox.BranchID) {
		return "", errors.New("this Argon names sandboxes in a new way, so the suite could not clean up " + sandbox.PhysicalDB)
	}
	return sandbox.BranchID, nil
}

func (a *argon) Discard(ctx context.Context, branch string) error {
	if err := a.services.WaitAuto(ctx); err != nil {
		return err
	}
	return a.services.Sandbox.Discard(ctx, branch)
}

func (a *argon) StartCapture(ctx context.Context, branch string) error {
	a.capturing.Store(branch, true)
	return a.services.StartCapture(ctx, branch, project)
}

func (a *argon) Barrier(ctx context.Context, branch string) error {
	return a.services.SyncBranch(ctx, branch)
}

func (a *argon) StopCapture(ctx context.Context, branch string) error {
	a.capturing.Delete(branch)
	return a.services.Ingest.Stop(ctx, branch)
}

// Close leaves Argon's monitor running: stopping it can hang, and the process is about to end.
func (a *argon) Close(ctx context.Context) error {
	var errs []error
	a.capturing.Range(func(branch, _ any) bool {
		errs = append(errs, a.StopCapture(ctx, branch.(string)))
		return true
	})
	return errors.Join(append(errs, a.services.WaitAuto(ctx))...)
}
