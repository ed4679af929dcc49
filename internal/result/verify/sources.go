package verify

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/source/frozen"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/desktop"
)

// checkSources reports whether the provenance is whole enough to be rendered.
func (f *Findings) checkSources(ctx context.Context) bool {
	if f.foreign() {
		f.Unchecked = append(f.Unchecked, "source hashes: Argon's own runner wrote this bundle, and archives no source; -engine compares a checkout")
		return true
	}
	p := &f.Result.Head().Provenance
	if !f.record("provenance: it is consistent", "provenance: ", checkProvenance(f.Result.Head())) {
		return false
	}
	sources := map[string]bundle.Source{"suite": p.Suite.Source}
	for _, side := range p.Sides() {
		engine, _ := p.Of(side)
		sources[string(side)] = engine.Source
		f.checkPatch(side, engine)
	}
	var names []string
	for _, role := range []string{string(bundle.Subject), string(bundle.Base), "suite"} {
		if source, ok := sources[role]; ok {
			names = append(names, f.checkArchive(ctx, role, source))
		}
	}
	entries, _ := os.ReadDir(filepath.Join(f.Dir, bundle.SourcesDir))
	for _, entry := range entries {
		if name := path.Join(bundle.SourcesDir, entry.Name()); !slices.Contains(names, name) && !desktop.IsLitter(name) {
			f.wrongf("%s: the provenance names no such archive", name)
		}
	}
	return true
}

func checkProvenance(header *bundle.Header) (problems suite.Problems) {
	if header.Foreign() {
		return nil
	}
	p := &header.Provenance
	problems.Unless(p.Suite.ExecutableSourceSHA256 == p.Suite.SourceSHA256, "the suite's two source hashes differ")
	problems.Unless(!p.Suite.Dirty || p.Suite.ReleaseTag == "", "the suite is dirty, yet labelled a release")
	problems.Unless(p.Kind == bundle.KindSnapshot || p.Kind == bundle.KindCommitted && p.Engine != nil && !p.Engine.Dirty,
		"its kind %q does not fit its engine", p.Kind)
	for _, build := range p.Builds() {
		version, _, _ := strings.Cut(build.Toolchain(), " ")
		problems.Unless(strings.HasPrefix(build.ModuleInfo, "go\t"+version), "a build's go_version is not that of its module_info")
	}
	for _, side := range p.Sides() {
		engine, build := p.Of(side)
		name := bundle.Argon
		switch {
		case header.Suite == bundle.GoBenchmarks:
			name = bundle.GoModule
		case engine.HoldsBaseline():
			name = bundle.Baseline
		}
		problems.Unless(build != nil, "the %s has no build", side)
		problems.Unless(engine.Name == name, "the %s is called %q, but its source is that of %s", side, engine.Name, name)
		problems.Unless(!engine.Dirty || engine.ReleaseTag == "", "the %s is dirty, yet labelled a release", side)
		problems.Unless(engine.Dirty || engine.TrackedDiffSHA256 == frozen.SHA256(nil) && len(engine.DirtyReasons) == 0,
			"the %s has uncommitted changes, yet is not called dirty", side)
	}
	return problems
}

// leftOut reports whether publish left out a file, and then says what that leaves unchecked.
func (f *Findings) leftOut(name, what string) bool {
	if !slices.Contains(f.Omitted.Sources, name) || f.has(name) {
		return false
	}
	f.Unchecked = append(f.Unchecked, what+": this copy was published without sources")
	return true
}

// archiveBytes bounds a patch: it may remove one whole source and add another.
const archiveBytes = 16 << 30

func (f *Findings) checkPatch(side bundle.Side, engine *bundle.Engine) {
	name := side.PatchFile()
	if f.leftOut(name, name) {
		return
	}
	if !f.has(name) && engine.TrackedDiffSHA256 == frozen.SHA256(nil) {
		return // an empty file is often dropped on the way
	}
	if digest, err := f.hash(name, archiveBytes); err != nil {
		f.wrongf("%v", err)
	} else if digest != engine.TrackedDiffSHA256 {
		f.wrongf("%s: its hash is not tracked_diff_sha256", name)
	}
}

// checkArchive returns the archive's name in the bundle.
func (f *Findings) checkArchive(ctx context.Context, role string, source bundle.Source) string {
	name := archive.Store{Dir: bundle.SourcesDir}.Path(source.ArchiveSHA256)
	if f.leftOut(name, "the "+role+"'s source hashes") {
		return name
	}
	contents, err := archive.Store{Dir: filepath.Join(f.Dir, bundle.SourcesDir)}.Inspect(ctx, source.ArchiveSHA256)
	if err != nil {
		f.wrongf("%s: %v", name, err)
		return name
	}
	var problems []string
	for _, difference := range frozen.Differences(source.Manifest, contents.Manifest) {
		problems = append(problems, fmt.Sprintf("against the %s's manifest, %s", role, difference))
	}
	if len(problems) == 0 && !slices.Equal(source.Manifest, contents.Manifest) {
		problems = append(problems, fmt.Sprintf("the %s's manifest is out of order, or repeats a file", role))
	}
	if contents.SourceSHA256 != source.SourceSHA256 {
		problems = append(problems, fmt.Sprintf("its files give %s, not the %s's source_sha256", contents.SourceSHA256, role))
	}
	f.record(fmt.Sprintf("%s source: its archive has the recorded address, manifest and hash", role), name+": ", problems)
	return name
}
