package compare

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/source/frozen"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/stats/paired"
)

// The summary keeps to a few lines. The report's body and raw.json have the rest.
const mostExplained, mostCauses, mostCommits = 4, 3, 5

// Explain says in a few sentences why a finding regressed: what kind of regression it is, which
// commands changed, and which function gained CPU time. Where nothing explains a time, it says that.
func (r *Result) Explain(f Finding) []string {
	lines := r.kind(f)
	base, subject, _ := r.workOf(f.Pair)
	changes := subject.CommandChanges(base)
	for _, change := range changes[:min(len(changes), mostCauses)] {
		lines = append(lines, "The command "+change+".")
	}
	p := r.profileOf(f.Pair)
	if len(p.Gains) > 0 {
		lines = append(lines, p.blame(p.Gains[0]))
	}
	for _, count := range []bundle.Count{bundle.Allocations, Bytes} {
		if c := r.judgeCount(Pair{Case: f.Case, Metric: f.Metric, Count: count}); c.Verdict == paired.Regressed {
			does := "makes " + page.Plural(c.SubjectCount, "allocation")
			if count == Bytes {
				does = "allocates " + page.Plural(c.SubjectCount, "byte")
			}
			lines = append(lines, fmt.Sprintf("A call %s, against %s.", does, page.Count(c.BaseCount)))
		}
	}
	if len(changes) > 0 || len(p.Gains) > 0 || f.Count != "" || f.Figure == First || !r.Config.metric(f.Pair).isTime() {
		return lines
	}
	return append(lines, unexplained(base, p)...)
}

func unexplained(base bundle.Work, p Profile) []string {
	var reasons []string
	switch {
	case base.Logged && base.Varies:
		reasons = append(reasons, "its commands vary from call to call, and none doubled")
	case base.Logged:
		reasons = append(reasons, "it sends no more commands")
	}
	switch {
	case p.Faint:
		reasons = append(reasons, "the extra time is too little for a profile to show")
	case p.Calls > 0:
		reasons = append(reasons, "no function clearly gained CPU time, so it may be waiting")
	case base.Metric != "":
		reasons = append(reasons, "no profile was taken")
	default:
		return nil // the contest has no means to explain it
	}
	return []string{"Nothing explains the time: " + strings.Join(reasons, ", and ") + "."}
}

// kind says what a finding is of, unless that is the typical call or a count.
func (r *Result) kind(f Finding) []string {
	if f.Count != "" || f.Figure == Typical && !IsPeak(f.Metric) {
		return nil
	}
	base, subject := r.sideTexts(f)
	what := map[Figure]string{
		Typical: "Peak memory", Mean: "The mean of all calls", First: "The first call after a fresh start", P95: "The 95th percentile",
	}[f.Figure]
	line := fmt.Sprintf("%s went from %s to %s", what, base, subject)
	if typical, found := r.Find(f.plain()); found && f.Figure != Typical {
		line += fmt.Sprintf(", and the typical call changed by %s", stats.Percent(typical.Ratio))
		switch {
		case f.Figure == First || f.Ratio < meanGuard*typical.Ratio:
		case r.laterCalls(f.Pair) < meanGuard*typical.Ratio:
			line += ": it is the first call that is slow"
		default:
			line += ": some calls stall"
		}
	}
	return []string{line + "."}
}

// laterCalls is the ratio of the means without each block's first call.
func (r *Result) laterCalls(pair Pair) float64 {
	var logs []float64
	for _, block := range r.BlocksOf(pair.Case) {
		base, subject := block.Base.Samples[pair.Metric], block.Subject.Samples[pair.Metric]
		if min(len(base), len(subject)) > 1 {
			logs = append(logs, Metric{}.logRatio(Mean, base[1:], subject[1:]))
		}
	}
	return math.Exp(stats.Median(logs))
}

func (p Profile) blame(g Gain) string {
	text := fmt.Sprintf("The function %s gained %s of CPU time for each call.",
		shortName(g.Function), duration((g.SubjectMS-g.BaseMS)/float64(p.Calls)*1e6))
	if p.Count != "" {
		text = fmt.Sprintf("The function %s allocates more.", shortName(g.Function))
	}
	switch {
	case g.Touched == nil:
		return text
	case *g.Touched:
		return fmt.Sprintf("%s It is at %s:%d, and the change touched that file.", text, g.File, g.Line)
	}
	return fmt.Sprintf("%s It is at %s:%d. The change did not touch that file, so look at what calls it.", text, g.File, g.Line)
}

func (r *Result) profileOf(pair Pair) Profile {
	for _, p := range r.Profiles {
		if p.Metric == pair.Metric && p.Label == pair.Label && p.Calls > 0 {
			return p
		}
	}
	return Profile{}
}

// toExplain lists the findings that regressed, the worst first, and each metric once.
func (r *Result) toExplain() (findings []Finding) {
	if r.Method == bundle.PairedT {
		return nil
	}
	for _, f := range r.worstFirst(paired.Regressed) {
		if !slices.ContainsFunc(findings, func(g Finding) bool { return g.Metric == f.Metric && g.Label == f.Label }) {
			findings = append(findings, f)
		}
	}
	return findings
}

// explanations explains the first few regressed metrics, and names the commits.
func (r *Result) explanations() (blocks []page.Block) {
	findings := r.toExplain()
	if len(findings) == 0 {
		return nil
	}
	for _, f := range findings[:min(len(findings), mostExplained)] {
		if lines := r.Explain(f); len(lines) > 0 {
			blocks = append(blocks, page.Paragraph("Why "+f.Metric+" regressed:"), page.List(lines))
		}
	}
	return append(blocks, r.commits(mostCommits)...)
}

// nextStep offers bisect if several commits are suspect, and otherwise the profile.
func (r *Result) nextStep() []page.Block {
	findings := r.toExplain()
	if len(findings) == 0 {
		return nil
	}
	p, worst := &r.Provenance, findings[0]
	if len(p.Commits) > 1 && p.Engine != nil && p.Base != nil && len(p.Command) > 1 && p.Command[1] == "compare" {
		return []page.Block{page.Paragraph("To find the commit:"), page.Command(r.bisectCommand(worst))}
	}
	if profile := r.profileOf(worst.Pair); profile.Calls > 0 {
		return []page.Block{page.Paragraph("To see where the cost lies, in the folder of this result:"), r.pprofCommand(profile)}
	}
	return nil
}

// bisectCommand keeps those of the comparison's flags that say what is measured.
func (r *Result) bisectCommand(f Finding) string {
	p, metric := &r.Provenance, f.Name()
	if r.severalCases() {
		metric = f.entry()
	}
	words := []string{"argonbench bisect", fmt.Sprintf("-good %.12s -bad %.12s -metric", p.Base.GitHead, p.Engine.GitHead), quoted(metric)}
	for _, word := range p.Command[2:] {
		name, value, _ := strings.Cut(word, "=")
		switch {
		case slices.Contains([]string{"-base", "-base-engine", "-ref", "-gate", "-measure", "-results", "-seed"}, name):
		case value == "<"+name[1:]+">":
			words = append(words, name, "PATH")
		default:
			words = append(words, name+"="+quoted(value))
		}
	}
	return strings.Join(words, " ")
}

// quoted makes a word safe to paste into a shell.
func quoted(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

var plainWord = regexp.MustCompile(`^[\w@=:,./-]+$`)

// causes lists every command and function behind a regression, and what lies between the sides.
// The summary shows the first few.
func (r *Result) causes() (blocks []page.Block) {
	findings := r.toExplain()
	for _, f := range findings {
		base, subject, _ := r.workOf(f.Pair)
		changes, p := subject.CommandChanges(base), r.profileOf(f.Pair)
		if len(changes) > 0 || p.Calls > 0 {
			blocks = append(blocks, page.Subheading(f.Metric))
		}
		if len(changes) > 0 {
			blocks = append(blocks, page.List(changes))
		}
		if p.Calls > 0 {
			blocks = append(blocks, r.profileSection(p)...)
		}
	}
	return slices.Concat(section("Causes", blocks...), section("The change", append(r.commits(len(r.Provenance.Commits)), r.patches()...)...))
}

func (r *Result) pprofCommand(p Profile) page.Command {
	return page.Command(fmt.Sprintf("go tool pprof -top -cum -diff_base %s %s", r.Config.ProfileFile(p, bundle.Base), r.Config.ProfileFile(p, bundle.Subject)))
}

func (r *Result) profileSection(p Profile) []page.Block {
	var links page.Links
	for _, side := range Sides {
		links = append(links, page.Link{Text: "The " + r.Config.sideWord(side) + "'s profile", Path: r.Config.ProfileFile(p, side)})
	}
	blocks := []page.Block{page.Paragraph("Each side was profiled for " + page.Plural(p.Calls, "call") + "."), links, r.pprofCommand(p)}
	if p.Count != "" {
		for _, gain := range p.Gains {
			blocks = append(blocks, page.Paragraph(p.blame(gain)))
		}
		return blocks
	}
	table := page.Table{Figures: true, Header: []string{"Function, with its callees", "Base CPU ms", r.subjectTitle() + " CPU ms"}}
	for _, gain := range p.Gains {
		table.Rows = append(table.Rows, []string{gain.Function, page.Short(gain.BaseMS), page.Short(gain.SubjectMS)})
	}
	return append(blocks, unlessEmpty(table)...)
}

// commits lists up to most of the commits that the subject has and the base lacks.
func (r *Result) commits(most int) []page.Block {
	var list page.List
	commits := r.Provenance.Commits
	for _, commit := range commits[:min(len(commits), most)] {
		list = append(list, commit.Hash+" "+commit.Subject)
	}
	if more := len(commits) - len(list) + r.Provenance.MoreCommits; more > 0 {
		list = append(list, fmt.Sprintf("and %d more", more))
	}
	if r.Provenance.Engine != nil && r.Provenance.Engine.Dirty {
		list = append(list, "uncommitted changes")
	}
	if len(list) == 0 {
		return nil
	}
	return []page.Block{page.Paragraph("Between the two sides:"), list}
}

func (r *Result) patches() (blocks []page.Block) {
	for _, side := range r.Provenance.Sides() {
		if source, _ := r.Provenance.Of(side); source.Dirty && source.TrackedDiffSHA256 != frozen.SHA256(nil) {
			blocks = append(blocks, page.Links{{Text: "The " + r.Config.sideWord(side) + "'s uncommitted changes, as a patch", Path: side.PatchFile()}})
		}
	}
	return blocks
}
