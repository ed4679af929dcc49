package freeze

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/source/frozen"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/atomicfile"
)

// adoptOriginal makes a reproduction's sources those of the bundle that it
// reruns. An engine that was frozen from a checkout must be the same source.
func adoptOriginal(run *suite.Run) error {
	var original bundle.Provenance
	if err := bundle.ReadJSON(run.Plan.Original.Dir, bundle.ProvenanceFile, &original); err != nil {
		return err
	}
	if original.Suite.ArchiveSHA256 == run.Provenance.Suite.ArchiveSHA256 {
		run.Provenance.Suite = original.Suite // which knows its commit
	}
	if asked := run.Provenance.BuildSettings; asked != "" && asked != original.BuildSettings {
		return fmt.Errorf("a reproduction is built as the original was, with -build %q: leave -build out", original.BuildSettings)
	}
	run.Provenance.BuildSettings = original.BuildSettings
	run.Provenance.Commits, run.Provenance.MoreCommits = original.Commits, original.MoreCommits
	for _, side := range original.Sides() {
		measured, _ := original.Of(side)
		if given, _ := run.Provenance.Of(side); given != nil {
			if differences := frozen.EngineDifferences(measured, given); len(differences) > 0 {
				return fmt.Errorf("the checkout is not the measured source, which was %s: %s",
					measured.Revision(), strings.Join(differences[:min(len(differences), 5)], ", "))
			}
			if given.OriginalPath == measured.OriginalPath {
				given.ModuleDir, given.Workspace = measured.ModuleDir, measured.Workspace
			}
			continue
		}
		if err := copySource(run, side, measured.ArchiveSHA256); err != nil {
			return err
		}
		run.Provenance.Set(side, measured, nil)
		if side == bundle.Subject {
			run.Provenance.Kind = original.Kind
		}
	}
	return nil
}

func copySource(run *suite.Run, side bundle.Side, address string) error {
	dir := run.Plan.Original.Dir
	sources := archive.Store{Dir: filepath.Join(dir, bundle.SourcesDir)}
	return errors.Join(
		atomicfile.Copy(run.Sources().Path(address), sources.Path(address)),
		bundle.CopyFile(run.Path(), dir, side.PatchFile()),
	)
}
