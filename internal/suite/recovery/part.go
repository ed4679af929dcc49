package recovery

import (
	"cmp"
	"slices"
	"sort"

	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/workload/model"
)

// The names of the parts.
const (
	routinePart = "routine"
	loadPart    = "load"
)

// A Part is the record of the routine or of the load. Every time in it is in
// milliseconds since its sandbox was ready.
type Part struct {
	Name string `json:"name"`
	// Summaries are derived from the rest, by metric.
	Summaries map[string]stats.Summary `json:"summaries"`
	Noise     Noise                    `json:"noise"`
	Stop      *Stop                    `json:"stop"`
	Outages   []Outage                 `json:"outages"`
	Checks    []Check                  `json:"checks"`
	// PastReads counts the reads at earlier LSNs, all of which agreed with the model.
	PastReads int `json:"past_reads,omitempty"`
	// EarlierFailures says why earlier tries of the part failed, before it was resumed.
	EarlierFailures []string `json:"earlier_failures,omitempty"`
	// Writes are in the order of sending, which gives each its number.
	Writes []Write `json:"writes"`
}

// A Write is what is known of one native write.
type Write struct {
	// Verb is empty in bundle format 1, where each write inserted the document of its own number.
	Verb     model.Verb `json:"verb,omitempty"`
	Document int        `json:"document,omitempty"`
	DueMS    float64    `json:"due_ms"`
	SentMS   float64    `json:"sent_ms"`
	AckedMS  float64    `json:"acked_ms,omitempty"`
	// SeenMS is when polling first saw its committed record.
	SeenMS float64 `json:"seen_ms,omitempty"`
	// Records is how many the log held of it in the end.
	Records int  `json:"records"`
	LostAck Fate `json:"lost_ack,omitempty"`
	// SettledMS is when a write whose acknowledgement was lost was known to be applied.
	SettledMS float64 `json:"settled_ms,omitempty"`
}

// A Fate is what became of a write that was not acknowledged. The sandbox decides
// it, and the log must then agree.
type Fate string

// The fates.
const (
	Unknown Fate = "unknown" // it was under way when the part failed
	Applied Fate = "applied"
	Resent  Fate = "resent"  // the sandbox lacked it, so it was sent again
	Dropped Fate = "dropped" // the same in bundle format 1, which left it at that
)

func (w Write) acknowledged() bool { return w.AckedMS > 0 }

// applied reports whether the write is known to be in the sandbox, and so is owed a record.
func (w Write) applied() bool { return w.acknowledged() || w.LostAck == Applied || w.LostAck == Resent }

// appliedByMS is a moment by which an applied write was in the sandbox.
func (w Write) appliedByMS() float64 { return max(w.SentMS, w.AckedMS, w.SettledMS) }

func (w Write) verb() model.Verb { return cmp.Or(w.Verb, model.Insert) }

// document returns the number of the write's document, given the write's own.
func (w Write) document(number int) int {
	if w.Verb == "" {
		return number
	}
	return w.Document
}

// A Check is one full check: a comparison of the whole log, and of the whole rebuilt
// collection, with the writes so far. Only one that passed is recorded.
type Check struct {
	BeganMS   float64 `json:"began_ms"`
	EndedMS   float64 `json:"ended_ms"`
	Records   int     `json:"records"`
	Documents int     `json:"documents"`
}

// A Cause is what an outage was.
type Cause string

// The causes.
const (
	HalfwayKill  Cause = "halfway kill"
	KillAtRecord Cause = "kill as a record appeared"
	KillAtWrite  Cause = "kill just after a write was sent"
	Failover     Cause = "failover"
)

// An Outage is a kill or a failover.
type Outage struct {
	Cause     Cause   `json:"cause"`
	PlannedMS float64 `json:"planned_ms"`
	BeganMS   float64 `json:"began_ms"`
	// RestartMS is when the engine was started again; for a failover, BeganMS.
	RestartMS float64 `json:"restart_ms"`
	// BackMS is when the engine, or a new primary, answered.
	BackMS float64 `json:"back_ms"`
	// RecoveredMS is when every write sent before BackMS had been seen, and after
	// a failover the next one too. After the halfway kill, a full check had passed.
	RecoveredMS float64 `json:"recovered_ms"`
	// Transactions counts those that the killed engine left open in mongod.
	Transactions int `json:"transactions_left_open,omitempty"`
}

func (o Outage) recoveryMS() float64 { return o.RecoveredMS - o.RestartMS }

// A Stop is the request to stop, by SIGINT, that ends a part.
type Stop struct {
	AskedMS float64 `json:"asked_ms"`
	EndedMS float64 `json:"ended_ms"`
	// ExitCode is -1 if a signal ended the process.
	ExitCode int `json:"exit_code"`
}

// sentBefore returns the writes that were sent before a moment.
func (p Part) sentBefore(ms float64) []Write {
	return p.Writes[:sort.Search(len(p.Writes), func(i int) bool { return p.Writes[i].SentMS >= ms })]
}

// backlog returns the writes that had to be seen before an outage was over.
// The part must have a write that was sent after the outage.
func (p Part) backlog(o Outage) []Write {
	n := len(p.sentBefore(o.BackMS))
	if o.Cause == Failover {
		n++
	}
	return p.Writes[:n]
}

// disturbed reports whether an outage overlapped the write's way to the log.
func (p Part) disturbed(w Write) bool {
	next := sort.Search(len(p.Outages), func(i int) bool { return p.Outages[i].RecoveredMS >= w.DueMS })
	return next < len(p.Outages) && p.Outages[next].BeganMS <= w.SeenMS
}

func (p Part) outagesOf(causes ...Cause) []Outage {
	return slices.DeleteFunc(slices.Clone(p.Outages), func(o Outage) bool { return !slices.Contains(causes, o.Cause) })
}

func (p Part) kills() []Outage { return p.outagesOf(HalfwayKill, KillAtRecord, KillAtWrite) }

// lastUptimeMS is how long the process had been up when it was asked to stop.
func (p Part) lastUptimeMS() float64 {
	if kills := p.kills(); len(kills) > 0 {
		return p.Stop.AskedMS - kills[len(kills)-1].BackMS
	}
	return p.Stop.AskedMS
}

func count(writes []Write, holds func(Write) bool) (n int) {
	for _, w := range writes {
		if holds(w) {
			n++
		}
	}
	return n
}

func (p Part) countOf(verbs ...model.Verb) int {
	return count(p.Writes, func(w Write) bool { return slices.Contains(verbs, w.verb()) })
}
