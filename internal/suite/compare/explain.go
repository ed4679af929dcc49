package compare

import (
	"fmt"
	"path"
	"slices"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats/paired"
)

// The summary keeps to a few lines. The report's body and raw.json have the rest.
const mostExplained, mostCauses, mostCommits = 4, 3, 5

// Explain says in a few sentences why a finding regressed: by the commands that changed, and by
// the functions that gained CPU time. Where neither explains it, it says that.
func (r *Result) Explain(f Finding) (lines []string) {
	base, subject, _ := r.workOf(f.Pair)
	changes := subject.CommandChanges(base)
	for _, change := range changes[:min(len(changes), mostCauses)] {
		lines = append(lines, "The command "+change+".")
	}
	p := r.profileOf(f.Metric)
	for _, gain := range p.Gains[:min(len(p.Gains), mostCauses)] {
		lines = append(lines, fmt.Sprintf("The function %s gained %s ms of CPU time for each call.",
			path.Base(gain.Function), page.Short((gain.SubjectMS-gain.BaseMS)/float64(p.Calls))))
	}
	if allocations := bundle.Allocations; !base.Varies && slices.Contains(subject.Changed(base), allocations) {
		lines = append(lines, fmt.Sprintf("A call makes %s allocations, against %s.", subject.Text(allocations), base.Text(allocations)))
	}
	if len(changes) > 0 || len(p.Gains) > 0 || f.Count != "" {
		return lines
	}
	commands, functions := "its commands were not counted", "no profile was taken"
	switch {
	case base.Logged && base.Varies:
		commands = "its commands vary from call to call, and none doubled"
	case base.Logged:
		commands = "it sends no more commands"
	}
	if p.Calls > 0 {
		functions = "no function clearly gained CPU time, so it may be waiting"
	}
	return append(lines, fmt.Sprintf("Nothing explains the time: %s, and %s.", commands, functions))
}

func (r *Result) profileOf(metric string) Profile {
	if i := slices.IndexFunc(r.Profiles, func(p Profile) bool { return p.Metric == metric && p.Calls > 0 }); i >= 0 {
		return r.Profiles[i]
	}
	return Profile{}
}

// explanations explains the first few regressed metrics, each once, and names the commits.
func (r *Result) explanations() (blocks []page.Block) {
	if r.Verdict != paired.Regressed || r.Method == bundle.PairedT {
		return nil
	}
	var explained []string
	for _, f := range r.worstFirst(paired.Regressed) {
		if !slices.Contains(explained, f.Metric) && len(explained) < mostExplained {
			explained = append(explained, f.Metric)
			blocks = append(blocks, page.Paragraph("Why "+f.Metric+" regressed:"), page.List(r.Explain(f)))
		}
	}
	return append(blocks, r.commits(mostCommits)...)
}

// causes is the whole of what the summary has in brief.
func (r *Result) causes() (blocks []page.Block) {
	if r.Verdict != paired.Regressed || r.Method == bundle.PairedT {
		return nil
	}
	var explained []string
	for _, f := range r.worstFirst(paired.Regressed) {
		base, subject, _ := r.workOf(f.Pair)
		changes, p := subject.CommandChanges(base), r.profileOf(f.Metric)
		if slices.Contains(explained, f.Metric) || len(changes) == 0 && p.Calls == 0 {
			continue
		}
		explained = append(explained, f.Metric)
		if blocks = append(blocks, page.Subheading(f.Metric)); len(changes) > 0 {
			blocks = append(blocks, page.List(changes))
		}
		if p.Calls > 0 {
			blocks = append(blocks, p.section()...)
		}
	}
	if blocks = append(blocks, r.commits(len(r.Provenance.Commits))...); len(blocks) == 0 {
		return nil
	}
	return append([]page.Block{page.Heading("Causes")}, blocks...)
}

func (p Profile) section() []page.Block {
	table := page.Table{Figures: true, Header: []string{"Function, with its callees", "Base CPU ms", "Engine CPU ms"}}
	for _, gain := range p.Gains {
		table.Rows = append(table.Rows, []string{gain.Function, page.Short(gain.BaseMS), page.Short(gain.SubjectMS)})
	}
	blocks := []page.Block{
		page.Paragraph(fmt.Sprintf("Each side was profiled for %s, in %s:", page.Plural(p.Calls, "call"), p.Cell)),
		page.Command(fmt.Sprintf("go tool pprof -top -cum -diff_base %s %s", p.File(bundle.Base), p.File(bundle.Subject))),
	}
	if len(table.Rows) > 0 {
		blocks = append(blocks, table)
	}
	return blocks
}

// commits lists up to most of the commits that the engine has and the base lacks.
func (r *Result) commits(most int) []page.Block {
	var list page.List
	commits := r.Provenance.Commits
	for _, commit := range commits[:min(len(commits), most)] {
		list = append(list, commit.Hash+" "+commit.Subject)
	}
	if more := len(commits) - len(list) + r.Provenance.MoreCommits; more > 0 {
		list = append(list, fmt.Sprintf("and %d more", more))
	}
	if r.Provenance.Engine.Dirty {
		list = append(list, "uncommitted changes")
	}
	if len(list) == 0 {
		return nil
	}
	return []page.Block{page.Paragraph("Between the two sides:"), list}
}
