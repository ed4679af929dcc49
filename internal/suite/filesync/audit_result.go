package filesync

import (
	"fmt"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/filesync/hazard"
)

var auditedSteps = bundle.Metric{
	Name: "audited_steps", Title: "Steps audited", Unit: "steps", Better: bundle.Higher,
	Definition: "The steps of one kind in programs that lost nothing.",
}

// An Audit is the content of raw.json, for an audit of a tool. Only one that found no loss has it.
type Audit struct {
	bundle.Header
	Config AuditConfig `json:"config"`
	Tool   Identity    `json:"tool"`
	Tried  Tried       `json:"search"`
}

// Tried counts what an audit played.
type Tried struct {
	Programs int         `json:"programs"`
	Hazards  int         `json:"hazards"` // one program may hold many
	Random   int         `json:"random_programs"`
	Steps    suite.Steps `json:"steps"`
	// FailedLoudly counts the programs with that outcome.
	FailedLoudly    int            `json:"failed_loudly"`
	ShortestFailure *hazard.Result `json:"shortest_failure,omitempty"`
}

// Check implements suite.Result.
func (r *Audit) Check() []string {
	if err := r.Config.Check(); err != nil {
		return []string{"config: " + err.Error()}
	}
	var problems suite.Problems
	t := r.Tried
	problems.Unless(t.Programs >= max(1, t.Random, t.FailedLoudly), "its counts of programs do not fit together")
	problems.Unless((t.FailedLoudly > 0) == (t.ShortestFailure != nil), "its count of failures does not fit the one that it shows")
	problems.Unless(slices.Contains(r.Provenance.Programs, r.Tool.program()), "the tool's version or hash is not the provenance's")
	return problems
}

// Outline implements suite.Result.
func (r *Audit) Outline() suite.Outline {
	outline := suite.Outline{Subject: r.Tool.Name, Scope: page.Plural(r.Tried.Programs, "program")}
	outline.Figures = r.Tried.Steps.Figures(auditedSteps)
	if r.Tried.FailedLoudly > 0 {
		outline.Outcome = string(hazard.FailedLoudly)
	}
	return outline
}

// Document implements suite.Result.
func (r *Audit) Document() page.Document {
	t := r.Tried
	played := fmt.Sprintf("%s and %s of seed %d", page.Plural(t.Hazards, "hazard"), page.Plural(t.Random, "random program"), r.Config.Seed)
	if r.Config.Replay != "" {
		played = "one program, given as -replay"
	}
	lead := append(hostNotice([]Identity{r.Tool}), page.Notice{
		Tone: page.Good, Title: r.Tool.Name + " lost nothing.", Text: "The audit played " + played + ". That is a search, and no proof.",
	})
	body := []page.Block{page.Heading("What was tried"), t.Steps.Table()}
	if r.Config.Replay != "" {
		body = append(body, page.Command(strings.TrimSpace(r.Config.Replay)))
	}
	if failure := t.ShortestFailure; failure != nil {
		lead = append(lead, page.Notice{
			Tone: page.Warning, Title: fmt.Sprintf("It failed loudly in %d of %s.", t.FailedLoudly, page.Plural(t.Programs, "program")),
			Text: "Every text was still in a vault, but the tool did not always bring the vaults into step. In the shortest, " + failure.Detail + ".",
		})
		body = append(append(body, page.Heading("The shortest program in which it failed")), evidence(*failure)...)
	}
	return page.Document{Title: "Audit of " + r.Tool.Name, Lead: lead, Body: body}
}
