package recovery

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/workload/model"
)

func (r *Result) routineSection() []page.Block {
	p, barrier := r.Parts[0], "asks for a barrier"
	if r.Config.released() && r.Config.Release.Early() {
		barrier = "has no barrier to ask for, in this version"
	}
	return slices.Concat([]page.Block{
		page.Heading("Routine"),
		page.Paragraph(fmt.Sprintf("One writer makes a write at most every %d ms, %s, and waits for the record. A full check counts every record "+
			"and compares every rebuilt document. Halfway the idle engine got SIGKILL, and recovery ends with such a check.", routinePace.Milliseconds(), barrier)),
		p.accountTable(),
	}, p.verbTable(), []page.Block{
		p.outageTable("Restart to verified ms", p.Outages),
		p.timingTable(func(string) bool { return true }), p.lagChart("Closed-loop lag"),
	})
}

func (p Part) lagSection(load Load) []page.Block {
	return slices.Concat([]page.Block{
		page.Heading("Open loop"),
		page.Paragraph(fmt.Sprintf("In a new sandbox, writes start at %v a second whatever became of the last, and go on until every outage is over. "+
			"No barrier or check runs until they have ended.", load.Rate)),
		p.accountTable(),
	}, p.verbTable(), []page.Block{
		p.timingTable(func(name string) bool { return name != killRecovery }), p.lagChart("Open-loop lag"),
	})
}

func (p Part) killSection(load Load) []page.Block {
	if load.Kills == 0 {
		return nil
	}
	return []page.Block{
		page.Heading("Kills"),
		page.Paragraph(fmt.Sprintf("Seed %d chose when each SIGKILL was armed. Each came after the last recovery, with the engine at work, "+
			"and the engine stayed down until it had missed a write.%s", load.Seed, p.transactionRemark())),
		p.timingTable(func(name string) bool { return name == killRecovery }),
		page.Details{Title: "Each kill", Blocks: []page.Block{p.outageTable("Restart to caught up ms", p.kills())}},
	}
}

func (p Part) transactionRemark() string {
	kills := slices.DeleteFunc(p.kills(), func(o Outage) bool { return o.Transactions == 0 })
	if len(kills) == 0 {
		return ""
	}
	return fmt.Sprintf(" %s left a transaction open. By default MongoDB ends one after 60 to 90 s, "+
		"and the recovery includes any wait for that.", page.Plural(len(kills), "kill"))
}

func (p Part) failoverSection(load Load) []page.Block {
	failovers := p.outagesOf(Failover)
	if len(failovers) == 0 {
		return nil
	}
	return []page.Block{
		page.Heading("Failover"),
		page.Paragraph(fmt.Sprintf("The primary of three members on this host stepped down and handed over, while the engine ran on. "+
			"That is a planned failover: a primary that crashes takes longer to replace. It is over once a write to the "+
			"new primary and all before it are in the log, so the time includes up to %s ms of waiting for that write.", page.Short(load.dueMS(1)))),
		p.outageTable("Step-down to a new write logged ms", failovers),
	}
}

func (p Part) accountTable() page.Table {
	acknowledged, last := count(p.Writes, Write.acknowledged), p.Checks[len(p.Checks)-1]
	return page.Table{
		Figures: true,
		Header:  []string{"Part", "Elapsed s", "Writes", "Acknowledgements lost", "Records", "Documents", "Full checks", "Stop ms", "Exit code"},
		Rows: [][]string{{
			p.Name, inSeconds(p.Stop.AskedMS), page.Count(len(p.Writes)), page.Count(len(p.Writes) - acknowledged),
			page.Count(last.Records), page.Count(last.Documents), page.Count(len(p.Checks)),
			inMS(p.Stop.EndedMS - p.Stop.AskedMS), strconv.Itoa(p.Stop.ExitCode),
		}},
	}
}

// verbTable is left out for bundle format 1, which had only inserts and never read the past.
func (p Part) verbTable() []page.Block {
	if p.PastReads == 0 {
		return nil
	}
	return []page.Block{page.Table{
		Figures: true,
		Header:  []string{"Part", "Inserts", "Updates", "Replaces", "Deletes", "Reads at earlier points"},
		Rows: [][]string{{
			p.Name, page.Count(p.countOf(model.Insert)), page.Count(p.countOf(model.Update, model.Unset)),
			page.Count(p.countOf(model.Replace)), page.Count(p.countOf(model.Delete)), page.Count(p.PastReads),
		}},
	}}
}

func (p Part) outageTable(recovery string, outages []Outage) page.Table {
	table := page.Table{Figures: true, Header: []string{"Outage", "At s", "Down ms", "Writes meanwhile", recovery}}
	for _, o := range outages {
		table.Rows = append(table.Rows, []string{
			string(o.Cause), inSeconds(o.BeganMS), inMS(o.BackMS - o.BeganMS), page.Count(p.sentDuring(o)), inMS(o.recoveryMS()),
		})
	}
	return table
}

func (p Part) timingTable(wanted func(metric string) bool) page.Table {
	table := page.Table{Figures: true, Header: []string{"Operation", "n", "p50 ms", "p95 ms", "p99 ms", "max ms"}}
	for _, m := range metrics {
		if s, ok := p.Summaries[m.name]; ok && wanted(m.name) {
			table.Rows = append(table.Rows, []string{
				m.name, strconv.Itoa(s.N), percentile(s.P50, s.N, 50), percentile(s.P95, s.N, 95), percentile(s.P99, s.N, 99), inMS(s.Max),
			})
		}
	}
	return table
}

func percentile(ms float64, n, percent int) string {
	if stats.Bounds(n, percent) {
		return inMS(ms)
	}
	return inMS(ms) + page.Unbounded
}

func (p Part) lagChart(title string) page.Charts {
	series := page.Series{Name: "lag"}
	for _, w := range slices.DeleteFunc(slices.Clone(p.Writes), func(w Write) bool { return !w.acknowledged() }) {
		series.Points = append(series.Points, page.Point{X: w.DueMS / 1e3, Y: w.lagMS()})
	}
	chart := page.Lines{Title: title, XLabel: "intended start, s", YLabel: "ms", LogY: true, Series: []page.Series{series}}
	for _, o := range p.Outages {
		label := "kill"
		if o.Cause == Failover {
			label = "failover"
		}
		chart.Marks = append(chart.Marks, page.Mark{X: o.BeganMS / 1e3, Label: label})
	}
	return page.Charts{Caption: "Each write's time to reach the log, those made during an outage included.", Charts: []page.Chart{chart}}
}
