package verify

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/bundle/render"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/page/html"
)

// checkFile runs a check on a file's content. An optional file may be absent,
// and in Argon's own bundles any may be.
func (f *Findings) checkFile(name string, optional bool, held string, check func(content []byte) []string) {
	if !f.has(name) && (optional || f.foreign()) {
		f.Unchecked = append(f.Unchecked, name+": the bundle has none")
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
	document := f.Result.Document()
	if !f.foreign() {
		document = render.Document(f.Result)
	}
	lead := page.FigureTables(document.Lead)
	all := slices.Concat(lead, page.FigureTables(document.Body))
	f.checkFile(bundle.MarkdownFile, false, agrees, func(content []byte) []string {
		return page.CompareFigures(all, page.MarkdownTables(content))
	})
	if f.foreign() {
		return // Argon's own runner renders nothing else
	}
	f.checkFile(bundle.HTMLFile, true, agrees, func(content []byte) []string {
		shown, err := html.Tables(content)
		if err != nil {
			return []string{err.Error()}
		}
		return page.CompareFigures(all, shown)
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
