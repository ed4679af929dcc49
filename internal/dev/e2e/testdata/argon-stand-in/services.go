// Package walcli is a STAND-IN for Argon's package of that name, which cannot be
// fetched in CI. It declares the signatures that the adapter calls, and has the
// baseline do the work: the tests copy the baseline's files in beside this one.
// It shows that the adapter is wired rightly, and nothing about Argon.
package walcli

import (
	"context"
	"errors"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argon-lab/argon/v2/internal/engine/protocol"
)

// As in Argon, the services' types cannot be named from outside.
type (
	Services struct {
		Projects, Branches, Sandbox, Ingest, Materializer, TimeTravel, Snapshots *service
	}
	service struct{ e *engine }
	project struct{ ID, MainBranchID string }
	loaded  struct {
		ID      string
		HeadLSN int64
		branch  branch
	}
	sandbox struct{ BranchID, PhysicalDB string }
)

var background = context.Background()

func NewServicesAt(mongoURI, dbName string) (*Services, error) {
	e, err := Open(background, mongoURI, dbName)
	if err != nil {
		return nil, err
	}
	s := &service{e.(*engine)}
	return &Services{s, s, s, s, s, s, s}, nil
}

func (s *Services) ImportDatabase(ctx context.Context, mongoURI, database, project string, dryRun bool, batchSize int, sourceQuiesced ...bool) (any, error) {
	if dryRun || batchSize != 1000 || len(sourceQuiesced) != 1 || !sourceQuiesced[0] {
		return nil, errors.New("the source must be acknowledged as quiesced")
	}
	return nil, s.Projects.e.Import(ctx, database)
}

func (s *Services) StartCapture(ctx context.Context, branchID, actor string) error {
	return s.Ingest.e.StartCapture(ctx, branchID)
}

func (s *Services) SyncBranch(ctx context.Context, branchID string) error {
	return s.Ingest.e.Barrier(ctx, branchID)
}

func (s *Services) WaitAuto(context.Context) error { return nil }

func (s *service) GetProjectByName(name string) (*project, error) {
	main, err := s.e.Main(background)
	return &project{"project-id", main}, err
}

func (s *service) CreateBranch(projectID, name, parentID string) (*loaded, error) {
	if projectID != "project-id" {
		return nil, errors.New("no such project")
	}
	id, err := s.e.Fork(background, parentID, name)
	return &loaded{ID: id}, err
}

func (s *service) GetBranchByID(id string) (*loaded, error) {
	b, head, err := s.e.load(background, id)
	return &loaded{id, head.lsn, b}, err
}

func (s *service) Create(ctx context.Context, projectID, parentID, name string, ttl time.Duration) (*sandbox, error) {
	id, err := s.e.Checkout(ctx, parentID, name)
	return &sandbox{id, protocol.SandboxDatabase(id)}, err
}

func (s *service) Discard(ctx context.Context, branchID string) error {
	return s.e.Discard(ctx, branchID)
}

func (s *service) Stop(ctx context.Context, branchID string) error {
	return s.e.StopCapture(ctx, branchID)
}

func (s *service) MaterializeCollection(b *loaded, collection string) (map[string]bson.M, error) {
	return s.MaterializeAtLSN(b, collection, b.HeadLSN)
}

func (s *service) MaterializeDocument(b *loaded, collection, id string) (bson.M, error) {
	return s.e.document(background, b.branch, collection, id, b.HeadLSN)
}

func (s *service) MaterializeAtLSN(b *loaded, collection string, lsn int64) (map[string]bson.M, error) {
	return s.e.materialize(background, b.branch, collection, lsn)
}

func (s *service) CreateSnapshot(ctx context.Context, branchID string, lsn int64) ([]*snapshot, error) {
	b, err := s.e.branch(ctx, branchID)
	if err != nil {
		return nil, err
	}
	return nil, s.e.snapshot(ctx, b, lsn)
}

func (s *service) ListSnapshots(ctx context.Context, branchID string) ([]*snapshot, error) {
	n, err := s.e.snapshots.CountDocuments(ctx, bson.M{"branch_id": branchID})
	return make([]*snapshot, n), err
}
