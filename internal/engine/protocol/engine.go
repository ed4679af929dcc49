// Package protocol is what an engine's adapter implements, and how the suite
// talks to it. It is compiled into every adapter under the engine's own go.mod,
// so it imports only the standard library, and uses no language feature newer
// than Go 1.22.
package protocol

import "context"

// The names that every engine uses, so that the suite can count records and
// find sandboxes itself, and need take no engine's word.
const (
	// LogCollection has one record for each change, with the fields branch_id,
	// collection, document_id and lsn.
	LogCollection = "wal_log"
	// BranchCollection has each branch's id as an _id, from before its checkout starts.
	BranchCollection = "wal_branches"
)

// SandboxDatabase names the database that a branch is checked out into.
func SandboxDatabase(branch string) string { return "argon_br_" + branch }

// An Opener connects an engine to a deployment. All its state but sandboxes
// must go into the metadata database, where it may already have some.
type Opener func(ctx context.Context, uri, metadata string) (Engine, error)

// An Engine is a branching engine. Its methods are called concurrently.
type Engine interface {
	Brancher
	Sandboxer
	Capturer
	// Close stops every capture and waits for background work.
	Close(ctx context.Context) error
}

// A Brancher keeps the branches of one project.
type Brancher interface {
	// Import makes the main branch from a database that nobody is writing to.
	// Each document takes one LSN, after any control records.
	Import(ctx context.Context, database string) error
	// Main returns the imported branch. It is called before any Fork or Checkout.
	Main(ctx context.Context) (branch string, err error)
	// Fork makes a branch at its parent's head, and copies nothing.
	Fork(ctx context.Context, parent, name string) (branch string, err error)
	// Load reads a branch's current head. It is never timed.
	Load(ctx context.Context, branch string) (Branch, error)
}

// A Sandboxer turns branches into databases.
type Sandboxer interface {
	// Checkout forks parent and copies all of it into SandboxDatabase(branch).
	Checkout(ctx context.Context, parent, name string) (branch string, err error)
	// Discard removes a sandbox whose capture has stopped, with its log records.
	Discard(ctx context.Context, branch string) error
}

// A Capturer turns a sandbox's native writes into log records.
type Capturer interface {
	// StartCapture returns once no write can be missed. After a stop or a crash
	// it goes on from where capture had got to.
	StartCapture(ctx context.Context, branch string) error
	// Barrier returns once each write acknowledged before the call is in the
	// log, and the branch's head is past it.
	Barrier(ctx context.Context, branch string) error
	// StopCapture returns once capture has stopped.
	StopCapture(ctx context.Context, branch string) error
}

// A Branch is a branch as of one Load. It is made of functions because an
// adapter cannot always name its engine's branch type.
type Branch struct {
	Head int64
	// Collection materializes a collection at Head.
	Collection func(name string) (Documents, error)
	// CollectionAt materializes it as it was at an earlier LSN.
	CollectionAt func(name string, lsn int64) (Documents, error)
	// Document materializes one document at Head; nil if there is none.
	Document func(collection, id string) (map[string]any, error)
	// Snapshot stores every collection as of Head.
	Snapshot func() error
	// Snapshots counts the branch's own snapshots.
	Snapshots func() (int, error)
}
