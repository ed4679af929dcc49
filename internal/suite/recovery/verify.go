package recovery

import (
	"fmt"
	"maps"
	"slices"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/workload"
	"github.com/argonbench/argonbench/internal/workload/model"
)

// resolutionMS allows for times being cut to the microsecond.
const resolutionMS = 0.002

// Check implements suite.Result.
func (r *Result) Check() (problems []string) {
	if err := r.Config.Validate(); err != nil {
		return []string{"config: " + err.Error()}
	}
	if !r.namesItsSubject() {
		return []string{"the provenance does not name the subject that the configuration does"}
	}
	due := []string{routinePart}
	if r.Config.Load.wanted() {
		due = append(due, loadPart)
	}
	if !slices.EqualFunc(r.Parts, due, func(p Part, name string) bool { return p.Name == name }) {
		return []string{fmt.Sprintf("its parts are not %v, which the configuration implies", due)}
	}
	if r.Config.Load.Failover && (!r.Environment.Private || r.Environment.Members != 3) {
		problems = append(problems, "a failover takes a private replica set of three members")
	}
	for _, part := range r.Parts {
		for _, problem := range part.check(r.Config) {
			problems = append(problems, part.Name+": "+problem)
		}
	}
	return problems
}

func (r *Result) namesItsSubject() bool {
	p := r.Provenance
	if r.Config.released() {
		return p.Engine == nil && p.Build == nil && slices.Equal(p.Programs, []bundle.Program{r.Config.program()})
	}
	return p.Engine != nil && p.Build != nil
}

// check stops at the first step that finds anything, since the later ones rely on it.
func (p Part) check(c Config) []string {
	for _, step := range []func(Config) []string{p.checkWrites, p.checkVerbs, p.checkLength, p.checkOutages, p.checkChecks, p.checkSummaries} {
		if problems := step(c); len(problems) > 0 {
			return problems
		}
	}
	return nil
}

func problemf(format string, args ...any) []string { return []string{fmt.Sprintf(format, args...)} }

func (p Part) checkWrites(c Config) []string {
	if p.Stop == nil || p.Stop.ExitCode != 0 || p.Stop.EndedMS < p.Stop.AskedMS {
		return problemf("the engine did not stop with status 0")
	}
	var lastSentMS float64
	for i, w := range p.Writes {
		switch id := fmt.Sprintf("write %d", i); {
		case w.acknowledged() != (w.LostAck == "") || !slices.Contains([]Fate{"", Applied, Resent, Dropped}, w.LostAck):
			return problemf("%s must be acknowledged, or else known to be applied or dropped", id)
		case p.Name == loadPart && w.DueMS != c.Load.dueMS(i):
			return problemf("%s was due at %v ms, and the rate implies %v", id, w.DueMS, c.Load.dueMS(i))
		case (w.SeenMS > 0) != w.applied():
			return problemf("%s must have been seen if, and only if, it was applied", id)
		case w.SentMS < lastSentMS || p.Name == routinePart && w.DueMS < lastSentMS || !p.inOrder(w):
			return problemf("the times of %s are out of order", id)
		}
		lastSentMS = w.SentMS
	}
	return accountFor(p.Writes, p.Stop.AskedMS).faults()
}

// checkVerbs demands that each write could change its document, and that the mix is as configured.
func (p Part) checkVerbs(c Config) []string {
	exists := map[int]bool{}
	allowed := []model.Verb{model.Insert}
	if c.Mixed {
		allowed = append(allowed, model.Update, model.Unset, model.Replace, model.Delete)
	}
	for i, w := range p.Writes {
		verb, document := w.verb(), w.document(i)
		if !slices.Contains(allowed, verb) || exists[document] == (verb == model.Insert) {
			return problemf("write %d cannot be a %q of %s", i, verb, workload.ID(document))
		}
		exists[document] = verb != model.Delete
	}
	if c.Mixed && p.Name == routinePart && p.countOf(model.Update)*p.countOf(model.Replace)*p.countOf(model.Delete) == 0 {
		return problemf("the configuration implies updates, replaces and deletes, and it lacks some")
	}
	if c.Mixed && p.PastReads < 1 {
		return problemf("it has no read at an earlier LSN")
	}
	return nil
}

func (p Part) inOrder(w Write) bool {
	follows := func(ms float64) bool { return ms == 0 || w.SentMS <= ms && ms <= p.Stop.AskedMS }
	return w.DueMS <= w.SentMS+resolutionMS && follows(w.AckedMS) && follows(w.SeenMS)
}

func (p Part) checkLength(c Config) []string {
	switch {
	case !slices.ContainsFunc(p.Writes, Write.acknowledged):
		return problemf("no write was acknowledged")
	case p.Name == routinePart && p.Stop.AskedMS < stats.Milliseconds(seconds(c.Seconds)):
		return problemf("it lasted %v ms, and the configuration implies %d s", p.Stop.AskedMS, c.Seconds)
	case p.Name == loadPart && len(p.Writes) < c.Load.writes():
		return problemf("it has %d writes, and the configuration implies at least %d", len(p.Writes), c.Load.writes())
	}
	return nil
}

func (p Part) checkOutages(c Config) []string {
	planned := []plannedOutage{{cause: HalfwayKill, at: seconds(c.Seconds) / 2}}
	if p.Name == loadPart {
		planned = c.Load.schedule()
	}
	if !slices.EqualFunc(p.Outages, planned, func(o Outage, b plannedOutage) bool {
		return o.Cause == b.cause && o.PlannedMS == stats.Milliseconds(b.at)
	}) {
		return problemf("its outages are not the %d that the configuration and its seed imply", len(planned))
	}
	var previousMS float64
	for i, o := range p.Outages {
		late := func(w Write) bool { return w.acknowledged() && w.SeenMS > o.RecoveredMS }
		switch {
		case !slices.IsSorted([]float64{max(previousMS, o.PlannedMS-resolutionMS), o.BeganMS, o.RestartMS, o.BackMS, o.RecoveredMS, p.Writes[len(p.Writes)-1].SentMS}):
			return problemf("the times of outage %d are out of order, or no write followed it", i+1)
		case slices.ContainsFunc(p.backlog(o), late):
			return problemf("outage %d is said to have ended before its writes were seen", i+1)
		case o.Cause == Failover && o.RestartMS != o.BeganMS:
			return problemf("the failover is not timed from its beginning")
		case o.Cause != Failover && p.sentDuring(o) == 0:
			return problemf("outage %d left the engine no write to catch up on", i+1)
		case o.Cause == HalfwayKill && !p.verifiedAfter(o):
			return problemf("the halfway kill lacks its %d writes while down, or the check after them", writesWhileDown)
		}
		previousMS = o.RecoveredMS
	}
	return nil
}

func (p Part) verifiedAfter(o Outage) bool {
	return p.sentDuring(o) == writesWhileDown &&
		slices.ContainsFunc(p.Checks, func(c Check) bool { return o.BackMS <= c.BeganMS && c.EndedMS <= o.RecoveredMS })
}

// sentDuring counts the writes that were sent until the engine or a primary was back.
func (p Part) sentDuring(o Outage) int {
	return len(p.sentBefore(o.BackMS)) - len(p.sentBefore(o.BeganMS))
}

func (p Part) checkChecks(Config) []string {
	var covered, records, documents int
	var previousMS float64
	for i, c := range p.Checks {
		if !slices.IsSorted([]float64{previousMS, c.BeganMS, c.EndedMS, p.Stop.AskedMS}) {
			return problemf("the times of check %d are out of order", i+1)
		}
		for previousMS = c.EndedMS; covered < len(p.sentBefore(c.BeganMS)); covered++ {
			if w := p.Writes[covered]; w.applied() {
				records++
				documents += map[model.Verb]int{model.Insert: 1, model.Delete: -1}[w.verb()]
			}
		}
		if c.Records != records || c.Documents != documents {
			return problemf("check %d found %d records and %d documents, and the writes before it imply %d and %d",
				i+1, c.Records, c.Documents, records, documents)
		}
	}
	if covered < len(p.Writes) {
		return problemf("no check covers its last %d writes", len(p.Writes)-covered)
	}
	return nil
}

func (p Part) checkSummaries(Config) (problems []string) {
	recomputed := p.summarize()
	for _, name := range slices.Sorted(maps.Keys(recomputed)) {
		if stated := p.Summaries[name]; stated != recomputed[name] {
			problems = append(problems, fmt.Sprintf("the summary of %s is %+v, but its samples give %+v", name, stated, recomputed[name]))
		}
	}
	if len(p.Summaries) > len(recomputed) {
		problems = append(problems, "it has a summary with no samples")
	}
	return problems
}
