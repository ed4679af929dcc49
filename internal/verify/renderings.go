package verify

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/page/html"
	"github.com/argonbench/argonbench/internal/render"
)

// checkFile runs a check on a file's content. An optional file may be absent,
// and in Argon's own bundles any may be.
func (f *Findings) checkFile(name string, optional bool, held string, check func(content []byte) []string) {
	if !f.has(name) && (optional || f.foreign()) {
		if !optional || !f.foreign() {
			f.Unchecked = append(f.Unchecked, name+": the bundle has none")
		}
		return
	}
	content, err := bundle.ReadFile(f.dir, name)
	if err != nil {
		f.wrongf("%v", err)
		return
	}
	f.record(name+": "+held, name+": ", check(content))
}

func (f *Findings) checkProvenanceCopy() {
	f.checkFile(bundle.ProvenanceFile, false, "it equals its copy in raw.json", func(content []byte) []string {
		var raw struct{ Provenance json.RawMessage }
		_ = json.Unmarshal(f.Raw, &raw) // it has been decoded once already
		return compareJSON(raw.Provenance, content)
	})
}

func (f *Findings) checkRenderings() {
	const agrees = "its figures are those of raw.json"
	document := render.Document(f.Result)
	lead := page.FigureTables(document.Lead)
	all := slices.Concat(lead, page.FigureTables(document.Body))
	f.checkFile(bundle.MarkdownFile, false, agrees, func(content []byte) []string {
		return append(page.CompareFigures(all, page.MarkdownTables(content)), f.checkMentions(content)...)
	})
	f.checkFile(bundle.HTMLFile, true, agrees, func(content []byte) []string {
		shown, err := html.Tables(content)
		if err != nil {
			return []string{err.Error()}
		}
		return append(page.CompareFigures(all, shown), f.checkMentions(content)...)
	})
	f.checkFile(bundle.SummaryFile, true, agrees, func(content []byte) []string {
		return page.CompareFigures(lead, page.MarkdownTables(content))
	})
	f.checkFile(bundle.BenchFile, true, agrees, func(content []byte) []string {
		if !slices.Equal(benchmarkLines(content), benchmarkLines(render.Bench(f.Result))) {
			return []string{"its figures are not those of raw.json"}
		}
		return nil
	})
	files := f.Result.Outline().Files
	for _, name := range slices.Sorted(maps.Keys(files)) {
		f.checkFile(name, false, agrees, func(content []byte) []string {
			want, err := json.Marshal(files[name])
			if err != nil {
				return []string{err.Error()}
			}
			return compareJSON(want, content)
		})
	}
	if len(f.Omitted.Logs) > 0 {
		f.Unchecked = append(f.Unchecked, "logs: this copy was published without them")
	}
}

// checkMentions demands that a report names the code that raw.json names.
func (f *Findings) checkMentions(report []byte) (problems []string) {
	if f.foreign() {
		return nil
	}
	p := &f.Result.Head().Provenance
	names := append(p.Binaries(), p.Suite.GitHead, p.Suite.SourceSHA256)
	for _, side := range p.Sides() {
		engine, _ := p.Of(side)
		names = append(names, engine.GitHead, engine.SourceSHA256)
	}
	for _, name := range names {
		if !bytes.Contains(report, []byte(name)) {
			problems = append(problems, fmt.Sprintf("it does not name %s, which the provenance does", name))
		}
	}
	return problems
}

func benchmarkLines(text []byte) (lines []string) {
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "Benchmark") {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
	}
	return lines
}

// compareJSON names the keys at which a file differs from what raw.json gives.
func compareJSON(want, found []byte) []string {
	var a, b any
	if err := json.Unmarshal(found, &b); err != nil {
		return []string{"malformed: " + err.Error()}
	}
	_ = json.Unmarshal(want, &a) // absent is null, which then differs
	return differingKeys("", a, b)
}

func differingKeys(at string, a, b any) (problems []string) {
	objectA, okA := a.(map[string]any)
	objectB, okB := b.(map[string]any)
	if !okA || !okB {
		if reflect.DeepEqual(a, b) {
			return nil
		}
		return []string{strings.TrimSpace(strings.TrimPrefix(at, ".") + " disagrees with raw.json")}
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(objectA)), maps.Keys(objectB))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		problems = append(problems, differingKeys(at+"."+key, objectA[key], objectB[key])...)
	}
	return problems
}
