package pipeline

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/argonbench/argonbench/internal/sys/atomicfile"
)

const (
	journalFile   = "journal.json"
	journalFormat = 1
)

type journal struct {
	Format    int             `json:"format"`
	ID        string          `json:"id"`
	StartedAt time.Time       `json:"started_at"`
	Plan      json.RawMessage `json:"plan"`
	Finished  []string        `json:"finished_stages"`
	Paused    bool            `json:"paused"` // stopped after a stage, as asked
	Resumes   []Resume        `json:"resumes"`
	Ledger    []Fixture       `json:"ledger"`
}

// A Resume records that another process went on with a run.
type Resume struct {
	At time.Time `json:"at"`
	// Stage is the first stage that had not finished.
	Stage string `json:"stage"`
	// Interrupted is false if the run had been asked to stop before Stage.
	Interrupted bool `json:"interrupted"`
}

// A Fixture is something that the run makes outside its own directory.
type Fixture struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Place identifies the server that holds it, so that a namesake elsewhere is safe.
	Place string `json:"place"`
}

// Unfinished reports whether dir holds a run that has begun and has not been sealed.
func Unfinished(dir string) bool { return exists(filepath.Join(dir, WorkDir, journalFile)) }

// ReadPlan decodes the plan of the unfinished run in dir, which may be live.
func ReadPlan(dir string, plan any) error {
	r := &Run{dir: dir}
	if err := r.loadJournal(); err != nil {
		return err
	}
	return json.Unmarshal(r.Plan(), plan)
}

func (r *Run) loadJournal() error {
	found, err := r.Load("journal", &r.journal)
	switch {
	case err != nil:
		return err
	case !found:
		return fmt.Errorf("%s holds no unfinished run: it has no %s/%s", r.dir, WorkDir, journalFile)
	case r.journal.Format != journalFormat:
		return fmt.Errorf("the run in %s has format %d, and this argonbench reads format %d", r.dir, r.journal.Format, journalFormat)
	}
	return nil
}

func (r *Run) saveJournal() error {
	return atomicfile.WriteJSON(r.Work(journalFile), r.journal)
}

// ID returns a short random name for the run, fit for naming its fixtures.
func (r *Run) ID() string { return r.journal.ID }

// Plan returns the plan that the run was created with.
func (r *Run) Plan() json.RawMessage { return r.journal.Plan }

// StartedAt returns when the run was created.
func (r *Run) StartedAt() time.Time { return r.journal.StartedAt }

// Resumes lists the times that the run was continued.
func (r *Run) Resumes() []Resume { return slices.Clone(r.journal.Resumes) }

// Finished reports whether a stage has finished.
func (r *Run) Finished(stage string) bool { return slices.Contains(r.journal.Finished, stage) }

// Save records a piece of finished work as JSON, atomically.
func (r *Run) Save(key string, value any) error {
	if err := r.saveJournal(); err != nil { // so that no work is kept without the resume that did it
		return err
	}
	return atomicfile.WriteJSON(r.Work(key+".json"), value)
}

// Saved reports whether Save has recorded key.
func (r *Run) Saved(key string) bool { return exists(r.Work(key + ".json")) }

// Load reads what Save recorded, and reports whether there was anything.
func (r *Run) Load(key string, value any) (bool, error) {
	path := r.Work(key + ".json")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return false, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return true, nil
}

// Fixtures lists the ledger: all that may exist and must be removed.
func (r *Run) Fixtures() []Fixture { return slices.Clone(r.journal.Ledger) }

// Enter puts a fixture in the ledger. Call it before the fixture is created.
func (r *Run) Enter(f Fixture) error {
	if !slices.Contains(r.journal.Ledger, f) {
		r.journal.Ledger = append(r.journal.Ledger, f)
	}
	return r.saveJournal()
}

// Strike takes a fixture out of the ledger. Call it after the fixture is gone.
func (r *Run) Strike(f Fixture) error {
	r.journal.Ledger = slices.DeleteFunc(r.journal.Ledger, func(other Fixture) bool { return other == f })
	return r.saveJournal()
}
