package recovery

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// healthCycle is how often Argon runs its health checks. A stop can hang once they have run.
const healthCycle = 30 * time.Second

// Document implements suite.Result.
func (r *Result) Document() page.Document {
	document := page.Document{
		Title: "Argon recovery benchmark",
		Lead: slices.Concat(
			[]page.Block{r.subjectNotice(), r.verdict(), r.worstNotice(), r.terms()},
			r.retryWarnings(), r.healthWarning(), r.noiseWarnings(), []page.Block{r.glance()}),
		Body: r.routineSection(),
	}
	if r.Provenance.Engine.IsBaseline() {
		document.Title = "Baseline recovery benchmark"
	}
	if load := r.Config.Load; load.wanted() {
		part := r.Parts[1]
		document.Body = slices.Concat(document.Body, part.lagSection(load), part.killSection(load), part.failoverSection(load))
	}
	document.Body = slices.Concat(document.Body, r.definitions(), r.cautions())
	return document
}

func (r *Result) subjectNotice() page.Notice {
	if !r.Config.released() {
		return workflow.SubjectNotice(r.Provenance.Engine)
	}
	return page.Notice{
		Title: "This report measured " + r.subject() + ", over its REST API.",
		Text:  "That is the version it gives itself, and its SHA-256 is " + r.Config.Release.SHA256 + ".",
	}
}

func (r *Result) verdict() page.Notice {
	var writes int
	for _, part := range r.Parts {
		writes += count(part.Writes, Write.applied)
	}
	kinds := "inserts"
	if r.Config.Mixed {
		kinds = "inserts, updates, replaces and deletes"
	}
	return page.Notice{
		Tone: page.Good, Title: "No write was lost or doubled.",
		Text: fmt.Sprintf("Each of %s %s is in the engine's log once, and the engine rebuilt the right documents from it. "+
			"The run was a %s, on MongoDB %s.", page.Count(writes), kinds, r.Outline().Scope, r.Environment.MongoVersion),
	}
}

// terms explains the words of the first screen.
func (r *Result) terms() page.Terms {
	terms := page.Terms{
		{Name: "Log", Value: "the engine's record of each write that an application makes"},
		{Name: "Routine", Value: "one write at a time, with the engine killed and restarted halfway"},
		{Name: "Full check", Value: "every record counted, and every document rebuilt and compared"},
	}
	if r.Config.Load.wanted() {
		terms = append(terms,
			page.Fact{Name: "Load", Value: "writes in an open loop, which keeps its rate even while the engine is down"},
			page.Fact{Name: "Lag", Value: "the time until a write is in the log"})
	}
	if r.Config.Load.Failover {
		terms = append(terms, page.Fact{Name: "Failover", Value: "MongoDB's primary steps down, and another member takes over"})
	}
	return terms
}

// retryWarnings keeps a resume from hiding an engine that crashes or hangs only sometimes.
func (r *Result) retryWarnings() (blocks []page.Block) {
	for _, part := range r.Parts {
		if n := len(part.EarlierFailures); n > 0 {
			last, _, _ := strings.Cut(part.EarlierFailures[n-1], "\n")
			blocks = append(blocks, page.Notice{
				Tone: page.Warning, Title: fmt.Sprintf("The %s failed %s before it passed.", part.Name, page.Plural(n, "time")),
				Text: "That was no wrong answer, so the run could be resumed; the cause may still lie in the engine. The last failure: " + last,
			})
		}
	}
	return blocks
}

func (r *Result) healthWarning() []page.Block {
	uptime := r.Parts[0].lastUptimeMS()
	if uptime > stats.Milliseconds(healthCycle) {
		return nil
	}
	return []page.Block{page.Notice{
		Tone: page.Warning, Title: "The health checks had no time to cycle.",
		Text: fmt.Sprintf("Argon runs them every %.0f s, and the routine's engine had been up for %s s when asked to stop. "+
			"A stop that hangs only after them would have gone unseen.", healthCycle.Seconds(), inSeconds(uptime)),
	}}
}

func (r *Result) noiseWarnings() (blocks []page.Block) {
	for _, part := range r.Parts {
		if why := part.Noise.disturbance(); why != "" {
			blocks = append(blocks, page.Notice{
				Tone: page.Warning, Title: "The " + part.Name + " was disturbed:",
				Text: why + ", so its times may be too long. Its counts stand.",
			})
		}
	}
	return blocks
}

func (r *Result) glance() page.Table {
	table := page.Table{Figures: true, Header: []string{"Part", "Figure", "Value"}}
	add := func(part, figure, value string) { table.Rows = append(table.Rows, []string{part, figure, value}) }
	if worst, _, _ := r.worstOutage(); r.listsWorstRecovery() {
		add("Whole run", "Worst recovery, ms", page.Short(worst.recoveryMS()))
	}
	routine := r.Parts[0]
	add("Routine", "Writes", page.Count(len(routine.Writes)))
	add("Routine", "Full checks passed", page.Count(len(routine.Checks)))
	add("Routine", "Restart to verified, ms", page.Short(routine.Outages[0].recoveryMS()))
	add("Routine", "Graceful stop, ms", page.Short(routine.Stop.EndedMS-routine.Stop.AskedMS))
	for _, load := range r.Parts[1:] {
		lag := load.Summaries[OpenLoopLag]
		add("Open loop", "Writes", page.Count(len(load.Writes)))
		add("Open loop", "Median lag, ms", page.Short(lag.P50))
		add("Open loop", "Longest lag, ms", page.Short(lag.Max))
		if kills, ok := load.Summaries[killRecovery]; ok {
			add("Kills", "Survived", page.Count(kills.N))
			add("Kills", "Longest restart to caught up, ms", page.Short(kills.Max))
		}
		for _, o := range load.outagesOf(Failover) {
			add("Failover", "Step-down to a new write logged, ms", page.Short(o.recoveryMS()))
		}
	}
	return table
}

func (r *Result) definitions() []page.Block {
	table := page.Table{Header: []string{"Operation", "What is timed"}}
	for _, m := range metrics {
		if slices.ContainsFunc(r.Parts, func(p Part) bool { return p.Summaries[m.name].N > 0 }) {
			table.Rows = append(table.Rows, []string{m.name, m.meaning})
		}
	}
	return []page.Block{page.Heading("What is timed"), table}
}

func (r *Result) cautions() []page.Block {
	writes := "Each write inserts a document of its own, with majority concern. Updates and deletes are not tried."
	if r.Config.Mixed {
		writes = "Each document is inserted, updated, replaced and deleted, in one of several orders, with majority concern. " +
			"The engine's rebuilt collection is compared with a model: at the head, and at earlier points of the log, most of them within outages."
	}
	return []page.Block{page.Heading("How to read these figures"), page.List{
		"This shows recovery of the process, not survival of lost storage, and is no promise of availability.",
		writes,
		"The suite counts each document's records in the engine's log itself, so a loss in one and a duplicate in another cannot cancel.",
		"A write whose acknowledgement was lost must have one record once the sandbox holds it. It gives no timing sample.",
		fmt.Sprintf("Lag includes polling: a query, every %d ms.", pollEvery.Milliseconds()),
		"If an engine logs in batches, the wait for a batch to fill is part of its lag and of its recovery under load. Both then depend on the rate.",
		"Percentiles are nearest rank, and no sample is dropped. † marks a percentile that n cannot bound. " +
			"Writes that wait out the same outage are not independent, so an unmarked tail may still rest on a few events.",
		"Closed-loop lag and open-loop lag are different things: a closed loop waits for the engine, and so hides its stalls.",
		"Runs on a host and runs in a container are not comparable.",
	}}
}

func inSeconds(ms float64) string { return fmt.Sprintf("%.3f", ms/1e3) }
func inMS(ms float64) string      { return fmt.Sprintf("%.3f", ms) }
