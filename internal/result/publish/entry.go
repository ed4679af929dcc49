package publish

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/result/render"
	"github.com/argonbench/argonbench/internal/result/verify"
	"github.com/argonbench/argonbench/internal/suite"
)

// An entry is what the index knows of one bundle.
type entry struct {
	link      page.Link
	header    bundle.Header
	outline   suite.Outline
	headlines page.Table
}

func describe(ctx context.Context, dir string, kinds []suite.Kind) (*entry, error) {
	result, err := verify.Read(ctx, dir, kinds)
	if err != nil {
		return nil, err
	}
	if problems := verify.Consistent(result); len(problems) > 0 {
		return nil, fmt.Errorf("raw.json: %s", problems[0])
	}
	name := filepath.Base(dir)
	link := page.Link{Text: name, Path: name + "/" + bundle.MarkdownFile}
	if _, err := os.Stat(filepath.Join(dir, bundle.MarkdownFile)); err != nil {
		link.Path = name // one of Argon's own may have no report
	}
	return &entry{link, *result.Head(), result.Outline(), render.Headlines(result)}, nil
}

func (e *entry) date() string { return e.header.StartedAt.UTC().Format(time.DateOnly) }

func (e *entry) outcome() string {
	if e.outline.Disturbed {
		return render.Outcome(e.outline) + ", on a busy host"
	}
	return render.Outcome(e.outline)
}

// A shelf is one section of the index.
type shelf int

const (
	ofArgon shelf = iota
	ofOthers
	ofBaseline
)

var shelfTitles = map[shelf]string{ofArgon: "Argon", ofOthers: "Other software", ofBaseline: "The built-in baseline, which is not Argon"}

func (e *entry) shelf() shelf {
	p := e.header.Provenance
	switch {
	case p.Engine.IsBaseline():
		return ofBaseline
	case e.header.Foreign(), p.Engine != nil && p.Engine.Name == bundle.Argon,
		slices.ContainsFunc(p.Programs, func(program bundle.Program) bool { return program.Name == bundle.Argon }):
		return ofArgon
	}
	return ofOthers
}

// rank orders a shelf. The journey comes first, since it is what a user of Argon meets.
func (e *entry) rank() int {
	if e.header.Suite == "journey" {
		return 0
	}
	return 1
}

// incidentalFlags say where a run found things, or how it drew lots, and not what it measured.
var incidentalFlags = []string{"-engine", "-ref", "-base-engine", "-base", "-results", "-mongod", "-seed", "-shard", "-timeout"}

// question is the same for two bundles that ran one command on the same software.
// The baseline is one subject at any commit, since it changes with argonbench.
func (e *entry) question() string {
	p := e.header.Provenance
	words := []string{e.header.Suite}
	for _, word := range p.Command {
		if flag, _, _ := strings.Cut(word, "="); !slices.Contains(incidentalFlags, flag) {
			words = append(words, word)
		}
	}
	if !p.Engine.IsBaseline() {
		words = append(words, p.Sources()...)
	}
	for _, program := range p.Programs {
		words = append(words, program.Name, release(program))
	}
	return fmt.Sprintf("%q", words)
}

// release tells a program from another of its name. That is by its version, since two builds of one
// plugin differ in their bytes. But Argon's command states one version at many commits.
func release(program bundle.Program) string {
	switch {
	case strings.Contains(program.Name, ": "):
		return "" // a plugin's further file, such as its manifest or its recipe
	case program.Name == bundle.Argon:
		return program.SHA256
	}
	return cmp.Or(program.Version, program.SHA256)
}

// replaces says why a later bundle takes the place of an earlier one, or returns "" if it does not.
// A plain repeat, or a run on a busier host, stands beside the earlier one.
func (e *entry) replaces(earlier *entry) (why string) {
	switch {
	case e.header.Foreign() || e.question() != earlier.question() || !e.covers(earlier):
		return ""
	case earlier.header.Old() && !e.header.Old():
		return "it is of an earlier format, which records less"
	case e.outline.Disturbed && !earlier.outline.Disturbed:
		return ""
	case earlier.outline.Disturbed && !e.outline.Disturbed:
		return "its host was busy"
	case e.header.Provenance.Suite.SourceSHA256 != earlier.header.Provenance.Suite.SourceSHA256:
		return "an earlier argonbench measured it"
	}
	return ""
}

// covers reports whether the bundle has every case of another.
func (e *entry) covers(other *entry) bool {
	has := map[string]bool{}
	for _, figure := range e.outline.Figures {
		has[figure.Case] = true
	}
	return !slices.ContainsFunc(other.outline.Figures, func(figure bundle.Figure) bool { return !has[figure.Case] })
}
