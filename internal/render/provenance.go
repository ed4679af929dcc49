package render

import (
	"fmt"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/progress"
)

func date(t time.Time) string { return t.UTC().Format(time.DateTime) + " UTC" }

func timeline(header *bundle.Header) page.Facts {
	facts := page.Facts{
		{Name: "Started", Value: date(header.StartedAt)},
		{Name: "Took", Value: progress.Duration(header.FinishedAt.Sub(header.StartedAt))},
	}
	for _, resume := range header.Resumes {
		why := "as asked"
		if resume.Interrupted {
			why = "after an interruption"
		}
		facts = append(facts, page.Fact{Name: "Resumed", Value: fmt.Sprintf("%s, at the %s stage, %s", date(resume.At), resume.Stage, why)})
	}
	return facts
}

func provenance(p *bundle.Provenance) []page.Block {
	blocks := []page.Block{page.Heading("Provenance"), page.Command(strings.Join(p.Command, " "))}
	for _, side := range p.Sides() {
		engine, build := p.Of(side)
		title := map[bundle.Side]string{bundle.Subject: "Engine: ", bundle.Base: "Base: "}[side] + engine.Name
		blocks = append(blocks, page.Subheading(title), append(sourceFacts(engine.Source),
			page.Fact{Name: "Adapter SHA-256", Value: build.BinarySHA256},
			page.Fact{Name: "Built with", Value: strings.TrimPrefix(build.GoVersion, "go version ")}))
	}
	for _, program := range p.Programs {
		blocks = append(blocks, page.Subheading("Program: "+program.Name),
			page.Facts{{Name: "Version", Value: program.Version}, {Name: "SHA-256", Value: program.SHA256}})
	}
	return append(blocks, page.Subheading("Suite: argonbench"), sourceFacts(p.Suite.Source))
}

func sourceFacts(source bundle.Source) page.Facts {
	facts := page.Facts{{Name: "Commit", Value: source.GitHead}}
	add := func(name, value string) {
		if value != "" {
			facts = append(facts, page.Fact{Name: name, Value: value})
		}
	}
	add("Branch", source.GitBranch)
	add("Release", source.ReleaseTag)
	if source.Dirty {
		add("Uncommitted changes", strings.Join(append([]string{"yes"}, source.DirtyReasons...), "; "))
	}
	add("Source SHA-256", fmt.Sprintf("%s, over %s", source.SourceSHA256, page.Plural(len(source.Manifest), "file")))
	add("Archive address", source.ArchiveSHA256)
	return facts
}
