package frozen

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/source/git"
	"github.com/argonbench/argonbench/pipeline"
)

// BuiltInPath is the path that means argonbench's own baseline engine.
const BuiltInPath = "baseline"

// A Checkout selects an engine's source, and says how to build it.
type Checkout struct {
	Path string `json:"path"`          // absolute, or BuiltInPath; empty for the original's archive
	Ref  string `json:"ref,omitempty"` // empty for the working tree
	// Build is the value of -build. That of a run's subject holds for its base too.
	Build string `json:"build,omitempty"`
}

// Engine archives an engine's source, less the untracked files of the run in
// runDir and of earlier ones, and returns it with its patch. The zero store
// only hashes it.
func Engine(ctx context.Context, from Checkout, store archive.Store, runDir string) (*bundle.Engine, []byte, error) {
	if from.Path == BuiltInPath {
		source, err := Suite(ctx, store)
		return BuiltIn(source), nil, err
	}
	repo, err := git.Open(from.Path)
	if err != nil {
		return nil, nil, err
	}
	defer repo.Close()
	snapshot, err := repo.Freeze(ctx, from.Ref, store, slices.Concat([]string{runDir}, runsIn(filepath.Dir(runDir)), runsIn(filepath.Join(from.Path, "results")))...)
	return &bundle.Engine{
		OriginalPath:      bundle.FromCheckout,
		TrackedDiffSHA256: SHA256(snapshot.Patch),
		Source: bundle.Source{
			GitHead: snapshot.Commit, GitBranch: snapshot.Branch, ReleaseTag: snapshot.ReleaseTag,
			Dirty: snapshot.Dirty, DirtyReasons: snapshot.DirtyReasons,
			SourceSHA256: snapshot.SourceSHA256, ArchiveSHA256: snapshot.Address, Manifest: snapshot.Manifest,
		},
	}, snapshot.Patch, err
}

// BuiltIn returns the baseline engine of a frozen suite.
func BuiltIn(source bundle.Source) *bundle.Engine {
	return &bundle.Engine{OriginalPath: bundle.FromSuite, TrackedDiffSHA256: SHA256(nil), Source: source}
}

// runsIn lists the run directories and bundles in dir. Someone who works inside
// the checkout would otherwise freeze each run's results into the next.
func runsIn(dir string) (runs []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		run := filepath.Join(dir, entry.Name())
		archives, _ := fs.Glob(os.DirFS(run), archive.Store{Dir: bundle.SourcesDir}.Path("*"))
		if _, err := os.Stat(filepath.Join(run, bundle.ProvenanceFile)); err == nil && len(archives) > 0 || pipeline.Unfinished(run) {
			runs = append(runs, run)
		}
	}
	return runs
}

// SHA256 returns the hash of data in hexadecimal.
func SHA256(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// EngineDifferences lists the files in which found is not the measured engine.
// If either is the built-in baseline, only the suite's files count, so that a
// checkout of argonbench can stand for it.
func EngineDifferences(measured, found *bundle.Engine) []string {
	if measured.SourceSHA256 == found.SourceSHA256 {
		return nil
	}
	a, b := measured.Manifest, found.Manifest
	if measured.OriginalPath != found.OriginalPath {
		outside := func(f archive.File) bool { return !InSuite(f.Path) }
		return Differences(slices.DeleteFunc(slices.Clone(a), outside), slices.DeleteFunc(slices.Clone(b), outside))
	}
	if differences := Differences(a, b); len(differences) > 0 {
		return differences
	}
	return []string{"source_sha256 differs, though the manifests agree"}
}

// Differences says, one file a line, how manifest b differs from a.
func Differences(a, b []archive.File) []string {
	unmatched := make(map[string]archive.File, len(a))
	for _, file := range a {
		unmatched[file.Path] = file
	}
	var lines []string
	for _, file := range b {
		if before, ok := unmatched[file.Path]; !ok {
			lines = append(lines, file.Path+" is added")
		} else if before != file {
			lines = append(lines, file.Path+" is changed")
		}
		delete(unmatched, file.Path)
	}
	for name := range unmatched {
		lines = append(lines, name+" is missing")
	}
	slices.Sort(lines)
	return lines
}
