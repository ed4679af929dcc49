// Package subject runs what the recovery suite kills: an engine's adapter, or
// an Argon release binary behind its REST API.
package subject

import (
	"context"
	"io"
	"time"

	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/sys/proc"
)

// A Subject is an engine that captures one sandbox. Its methods are called one at a time.
type Subject interface {
	// Start starts a process, which the caller must end, and returns once no
	// write can be missed. The first call makes the sandbox; later ones resume it.
	Start(ctx context.Context) (*proc.Process, Sandbox, error)
	// Barrier asks the engine to log every acknowledged write. Argon before v2.1
	// has no such call, so the caller must still look at the log.
	Barrier(ctx context.Context) error
	// Reconstruct has the engine rebuild a whole collection from its log, whose
	// last record has that LSN.
	Reconstruct(ctx context.Context, collection string, lsn int64) (Content, error)
}

// A Sandbox says where native writes go, and where their records must appear.
type Sandbox struct {
	Branch   string
	Metadata string // the database that holds the log
}

// Content identifies a collection of fixture documents.
type Content struct {
	Documents int
	Digest    protocol.Digest
}

// Setting is what either subject is run with.
type Setting struct {
	Binary   string
	Mongo    *mongodb.Deployment
	Metadata string
	Log      io.Writer
	// Patience is how long a start, or any one call, may take.
	Patience time.Duration
}

// name is the sandbox's, and its writer's.
const name = "recovery"
