package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite"
)

var stepsMetric = bundle.Metric{
	Name: "audited_steps", Title: "Steps audited", Unit: "steps", Better: bundle.Higher,
	Definition: "The steps of one kind after which the engine agreed with the model.",
}

// Result is raw.json. Only an audit that found no miss has one.
type Result struct {
	bundle.Header
	Config     Config      `json:"config"`
	Search     Search      `json:"search"`
	Behaviours []Behaviour `json:"behaviours,omitempty"`
}

// A Search is what was tried within the contract.
type Search struct {
	Programs int         `json:"programs"`
	Steps    suite.Steps `json:"steps"`
	// Lacking names the operations that were left out, because the engine lacks them.
	Lacking []string `json:"lacking,omitempty"`
	// Pairs and Triples are the ordered ones of operations, each of which is a program.
	Pairs   Coverage `json:"pairs,omitzero"`
	Triples Coverage `json:"triples,omitzero"`
	Random  int      `json:"random,omitempty"` // programs
}

// Coverage says how many were tried, out of how many there are.
type Coverage struct {
	Tried int `json:"tried"`
	Of    int `json:"of"`
}

// summary says what was tried, in a sentence or two.
func (s *Search) summary(c Config) string {
	text := fmt.Sprintf("It tried %d of %d pairs and %d of %d triples of operations, and %s of seed %d.",
		s.Pairs.Tried, s.Pairs.Of, s.Triples.Tried, s.Triples.Of, page.Plural(s.Random, "random program"), c.Seed)
	switch {
	case c.Replay != "":
		text = "It tried one program, given as -replay."
	case s.Pairs.Of == 0: // as in a result from before there were any
		text = fmt.Sprintf("It tried %s of seed %d.", page.Plural(s.Programs, "program"), c.Seed)
	}
	if len(s.Lacking) > 0 {
		text += " Left out, since the engine lacks them: " + strings.Join(s.Lacking, ", ") + "."
	}
	return text
}

func (s *Search) total() (steps int) {
	for _, n := range s.Steps {
		steps += n
	}
	return steps
}

// Check implements suite.Result.
func (r *Result) Check() []string {
	var problems suite.Problems
	problems.Unless(r.Provenance.Engine != nil, "it names no engine")
	problems.Unless(r.Search.Programs > 0 && r.Search.Steps["import"] == r.Search.Programs,
		"it has %d programs and %d imports", r.Search.Programs, r.Search.Steps["import"])
	pairs, triples := r.Search.Pairs, r.Search.Triples
	problems.Unless(pairs.Tried == pairs.Of && triples.Tried <= triples.Of && pairs.Tried+triples.Tried+r.Search.Random <= r.Search.Programs,
		"its pairs, triples and random programs do not fit its %d programs", r.Search.Programs)
	for _, verb := range slices.Sorted(maps.Keys(r.Search.Steps)) {
		problems.Unless(r.Search.Steps[verb] > 0, "it has %d steps of the kind %q", r.Search.Steps[verb], verb)
	}
	problems.Unless((len(r.Hazards) == 0) == (r.Config.Replay != ""), "only a replay leaves out the behaviours beyond the contract")
	problems.Unless(slices.EqualFunc(r.Behaviours, r.Hazards, func(b Behaviour, h bundle.Hazard) bool { return b.ID == h.ID }),
		"its behaviours are not those that it lists as hazards")
	for _, b := range r.Behaviours {
		problems.Unless(slices.Contains([]string{right, refusedLoudly, silentlyWrong}, b.Score) && (b.Score == right) == (b.Detail == ""),
			"the score of %q does not fit its detail", b.ID)
	}
	return problems
}

// Outline implements suite.Result.
func (r *Result) Outline() suite.Outline {
	outline := suite.Outline{Subject: r.Provenance.Engine.Label(), Scope: page.Plural(r.Search.total(), "step")}
	outline.Conditions = suite.Workload(r.Config, "seed")
	outline.Figures = r.Search.Steps.Figures(stepsMetric)
	for _, b := range r.Behaviours {
		outline.Verdicts = append(outline.Verdicts, bundle.Verdict{Case: "contract=beyond", Of: b.ID, Verdict: b.Score, Detail: b.Detail})
	}
	if n := len(r.scored(silentlyWrong)); n > 0 {
		outline.Outcome = fmt.Sprintf("passed; %d silently wrong beyond the contract", n)
	}
	return outline
}

// scored returns the titles of the trials that have a score.
func (r *Result) scored(score string) (titles []string) {
	for i, b := range r.Behaviours {
		if b.Score == score {
			titles = append(titles, r.Hazards[i].Title)
		}
	}
	return titles
}

// Document implements suite.Result.
func (r *Result) Document() page.Document {
	document := page.Document{Title: "Audit of " + r.Provenance.Engine.Label(), Lead: []page.Block{page.Notice{
		Tone: page.Good, Title: "The engine agreed with the model in " + page.Plural(r.Search.total(), "step") + ".",
		Text: r.Search.summary(r.Config) + " That is a search, and no proof.",
	}}}
	if len(r.Behaviours) > 0 {
		scores := r.scores()
		document.Lead = append(document.Lead, r.beyond())
		document.Earlier = []page.Table{scores} // the summary once had it too
		document.Body = []page.Block{
			page.Heading("Beyond the contract"),
			page.Paragraph("The protocol promises nothing here, so these fail no benchmark. Refused loudly: a call returned an error, " +
				"and no other branch was harmed. Silently wrong: every call succeeded, and something differs from the model."),
			scores,
		}
	}
	document.Body = slices.Concat(document.Body, r.details(), r.steps())
	return document
}

func (r *Result) beyond() page.Notice {
	wrong := r.scored(silentlyWrong)
	notice := page.Notice{
		Tone: page.Good, Title: fmt.Sprintf("Beyond the contract, it was silently wrong in %d of %d trials.", len(wrong), len(r.Behaviours)),
		Text: fmt.Sprintf("It refused %d loudly.", len(r.scored(refusedLoudly))),
	}
	if len(wrong) > 0 {
		notice.Tone, notice.Text = page.Warning, strings.Join(wrong, ". ")+"."
	}
	return notice
}

func (r *Result) scores() page.Table {
	tones := map[string]page.Tone{right: page.Good, refusedLoudly: page.Warning, silentlyWrong: page.Bad}
	table := page.Table{Figures: true, Header: []string{"Beyond the contract", "The engine"}}
	for i, b := range r.Behaviours {
		table.Rows = append(table.Rows, []string{r.Hazards[i].Title, b.Score})
		table.SetTone(i, 1, tones[b.Score])
	}
	return table
}

func (r *Result) details() (blocks []page.Block) {
	for i, b := range r.Behaviours {
		if b.Score != right {
			blocks = append(blocks, page.Subheading(r.Hazards[i].Title+": "+b.Score), page.Paragraph(b.Detail), page.Command(strings.TrimSpace(b.Steps)))
		}
	}
	if blocks == nil {
		return nil
	}
	return append([]page.Block{page.Heading("What happened"), page.Paragraph("Saved as a file, each list of steps can be given to audit -replay.")}, blocks...)
}

func (r *Result) steps() []page.Block {
	blocks := []page.Block{page.Heading("What was tried"), page.Details{Title: "Steps of each kind", Blocks: []page.Block{r.Search.Steps.Table()}}}
	if r.Config.Replay != "" {
		blocks = append(blocks, page.Command(strings.TrimSpace(r.Config.Replay)))
	}
	return blocks
}
