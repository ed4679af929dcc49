package suite

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/source/frozen"
	"github.com/argonbench/argonbench/internal/source/gobuild"
	"github.com/argonbench/argonbench/internal/sys/atomicfile"
	"github.com/argonbench/argonbench/internal/sys/progress"
	"github.com/argonbench/argonbench/internal/sys/secret"
	"github.com/argonbench/argonbench/internal/workload"
	"github.com/argonbench/argonbench/pipeline"
)

// BuiltIn is the engine path that means the suite's own baseline.
const BuiltIn = frozen.BuiltInPath

// ErrNoBuild marks an error that lies in an engine's source, so that bisect can step over the commit.
var ErrNoBuild = errors.New("cannot build the source")

// A Plan is what a run was asked to do. It is kept in the journal, so it may
// hold this host's paths, but never a secret.
type Plan struct {
	Suite string `json:"suite"`
	// Config is the suite's own, and becomes "config" in raw.json.
	Config json.RawMessage `json:"config"`
	// Engines are the checkouts to freeze and build.
	Engines map[bundle.Side]Checkout `json:"engines,omitempty"`
	// Local holds, by flag name, the options that only make sense on this host,
	// such as "mongod". They stay out of the bundle, so reproduce takes them anew.
	Local map[string]string `json:"local,omitempty"`
	// Original is the bundle that the run reproduces, if any.
	Original *Original `json:"original,omitempty"`
	// Study names the study that the run is a step of, if any.
	Study string `json:"study,omitempty"`
	// Command is the command line, with no local value in it.
	Command []string `json:"command"`
	// Flags has the value of every flag, so that a resume can refuse others.
	Flags map[string]string `json:"flags"`
}

// A Checkout selects an engine's source.
type Checkout = frozen.Checkout

// An Original is a bundle being reproduced.
type Original struct {
	Dir    string          `json:"dir"`
	Record bundle.Original `json:"record"`
}

// A Run is a run directory and what its stages share.
type Run struct {
	*pipeline.Run
	Plan     Plan
	Progress *progress.Display
	Scrubber *secret.Scrubber
	// Stdin and Stderr are for prompts; call Progress.Pause first.
	Stdin  io.Reader
	Stderr io.Writer

	// Provenance is set by the freeze stage and completed by build.
	Provenance bundle.Provenance
	// Environment and Mongo are set by the provision stage.
	Environment bundle.Environment
	Mongo       *mongodb.Deployment
	// Data has the documents that sources are seeded with. A suite's Open may set it.
	Data workload.Library

	logs map[string]io.Writer
	room sync.RWMutex // see Admit
}

// Sources returns the run's store of frozen trees.
func (r *Run) Sources() archive.Store {
	return archive.Store{Dir: r.Path(bundle.SourcesDir)}
}

// Unpack unpacks a side's frozen source into root, and returns the go command for its module there.
func (r *Run) Unpack(ctx context.Context, side bundle.Side, root, temp string) (gobuild.Go, error) {
	source, build := r.Provenance.Of(side)
	for _, name := range []string{source.ModuleDir, source.Workspace} {
		if name != "" && !filepath.IsLocal(name) {
			return gobuild.Go{}, fmt.Errorf("the provenance names %q, which is outside the archive", name)
		}
	}
	settings, err := gobuild.ParseSettings(r.Provenance.BuildSettings)
	if err != nil {
		return gobuild.Go{}, err
	}
	module := gobuild.Go{Dir: filepath.Join(root, source.ModuleDir), Temp: temp, Settings: settings}
	if source.Workspace != "" {
		module.Workspace = filepath.Join(root, source.Workspace)
	}
	if _, err := r.Sources().Unpack(ctx, source.ArchiveSHA256, root); err != nil || !r.Finished("build") {
		return module, err
	}
	// What is built later must be built by the same toolchain.
	selected, err := module.Select(ctx, "1")
	if recorded, _, _ := strings.Cut(build.Toolchain(), " "); recorded != selected {
		module.Toolchain = recorded
	}
	return module, err
}

// Adapter returns where the build stage puts a side's adapter binary.
func (r *Run) Adapter(side bundle.Side) string {
	return r.Work("bin", string(side))
}

// EnvironmentOf returns the environment as an engine has it. An engine is started with
// the suite's GOMAXPROCS, but may set its own; 0 means that its adapter does not say.
func (r *Run) EnvironmentOf(gomaxprocs int) *bundle.Environment {
	environment := r.Environment
	environment.GOMAXPROCS = cmp.Or(gomaxprocs, environment.GOMAXPROCS)
	return &environment
}

// SaveProvenance writes provenance.json.
func (r *Run) SaveProvenance() error {
	return atomicfile.WriteJSON(r.Path(bundle.ProvenanceFile), r.Provenance)
}

// Measured reports whether the cell with this ID has finished.
func (r *Run) Measured(id string) bool { return r.Saved(CellKey(id)) }

// CellKey returns the key under which a finished cell is saved.
func CellKey(id string) string { return "cells/" + id }

// EnvironmentKey is the key under which the first environment is saved.
const EnvironmentKey = "environment"

// AuditKey is the key under which the record of the short audit is saved.
const AuditKey = "audit"

// Log returns the bundle's log of that name, which is scrubbed of secrets and
// paths, appended to, and closed with the run. A run on private data logs only its build.
func (r *Run) Log(name string) (io.Writer, error) {
	if r.Data.Private() && r.Finished("build") {
		return io.Discard, nil // mongod and an engine may print any document
	}
	if log, ok := r.logs[name]; ok {
		return log, nil
	}
	if err := os.MkdirAll(r.Path(bundle.LogsDir), 0o755); err != nil {
		return nil, err
	}
	f, err := os.OpenFile(r.Path(bundle.LogsDir, name+".log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	log := r.Scrubber.Writer(f)
	r.Defer(log.Close)
	if r.logs == nil {
		r.logs = map[string]io.Writer{}
	}
	r.logs[name] = log
	return log, nil
}
