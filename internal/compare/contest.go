// Package compare has two sides take turns, and says whether one is worse than the other, and why.
//
// It holds the whole method: the options, the order of turns, the tally of blocks, the verdict,
// the replay by which verify checks a bundle, and the page. What is measured is a Contest.
package compare

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/host"
)

// A Contest says what two sides are measured on. It is a pointer to a struct, whose JSON keys
// stand beside those of Options under "config" in raw.json. Its methods are pure, so that
// verify can ask them too. The measuring itself is done by an Arena.
type Contest interface {
	// Validate names the first option whose value cannot be run.
	Validate() error
	// Cases lists what a block can be taken of. A contest that learns its cases
	// from what it has built lists none until Arena.Prepare has filled them in.
	Cases() []Case
	// Metrics lists all that can be sampled in a case.
	Metrics(Case) []Metric
	Words() Words
}

// The optional abilities of a Contest.
type (
	// A Gater chooses what is gated by default, in place of every metric of the first case.
	Gater interface{ DefaultGate() []Pair }

	// A Checker judges more than ratios, such as whether data was lost. It is asked after
	// every block. While the run goes on, the header is empty.
	Checker interface {
		Checks(*bundle.Header, []Block) []Check
	}

	// A Budgeter names the metrics that need more samples than so many blocks give, whatever their verdicts.
	Budgeter interface {
		ShortOfSamples(c Case, blocks int) []string
	}

	// A Verifier names each way in which a record disagrees with what was asked for.
	Verifier interface {
		VerifyTrial(Request, Trial) []string
		// VerifyResult is asked first, and must cope with any decoded JSON.
		VerifyResult(*Result) []string
	}

	// A Reporter adds to what is said of a result.
	Reporter interface {
		Report(*Result) Report
		AmendOutline(*Result, *suite.Outline)
	}

	// A Namer names the sides, where they are not the engines of the provenance.
	Namer interface {
		SideName(*Result, bundle.Side) string
	}
)

// Words are how a page speaks of a contest.
type Words struct {
	// Subject is the side that is judged, such as "engine", and Case is what a case is called, such as "cell".
	Subject, Case string
	// Block says in a sentence what one block does.
	Block string
	// Facts say what else a reader must know of the workload.
	Facts page.Facts
}

// A Report is a contest's own part of the page.
type Report struct {
	// Above stands before the verdict, Lead after it, and Body among the later sections.
	Above, Lead, Body []page.Block
	// Earlier is for page.Document's field of that name.
	Earlier []page.Table
}

// A Case is what one block is taken of. Any of its parts may be left out. Cases that
// differ only in Documents are sizes of one thing, and the page says whether a ratio grows with them.
type Case struct {
	Documents int `json:"documents,omitempty"`
	Workers   int `json:"concurrency,omitempty"`
	Depth     int `json:"ancestry_depth,omitempty"`
	// Label is whatever else tells the case apart, best as key=value.
	Label string `json:"case,omitempty"`
}

// spell joins the parts that a case has, each in the given form.
func (c Case) spell(separator, documents, workers, depth, label string) string {
	var parts []string
	add := func(has bool, part string) {
		if has {
			parts = append(parts, part)
		}
	}
	add(c.Documents != 0, documents)
	add(c.Workers != 0, workers)
	add(c.Depth != 0, depth)
	add(c.Label != "", label)
	return strings.Join(parts, separator)
}

func (c Case) String() string {
	return c.spell(", ", page.Plural(c.Documents, "document"), page.Plural(c.Workers, "worker"),
		fmt.Sprint("depth ", c.Depth), strings.ReplaceAll(c.Label, "=", " "))
}

// ID is how -gate names the case, such as 1000-4-1.
func (c Case) ID() string {
	return c.spell("-", strconv.Itoa(c.Documents), strconv.Itoa(c.Workers), strconv.Itoa(c.Depth), c.Label)
}

// Key is how a bundle.Figure or a bundle.Work names the case.
func (c Case) Key() string {
	return c.spell("/", fmt.Sprint("docs=", c.Documents), fmt.Sprint("workers=", c.Workers), fmt.Sprint("depth=", c.Depth), c.Label)
}

// A Metric is something that a block samples. One whose name ends in _peak_bytes is peak
// memory: it is guarded wherever a block brings it along, and gated only if it is named.
type Metric struct {
	bundle.Metric
	// Counts lists what Arena.Count finds of one call's work, if anything.
	Counts []bundle.Count
	// Varies says that those counts do not repeat from run to run, so that they cannot be gated.
	Varies bool
	// Whole marks a metric whose samples are themselves counts, such as of requests.
	// If it is the same in every block, it is judged without a test.
	Whole bool
	// Afresh marks a time whose every sample is of a new process, so that it has no first call.
	Afresh bool
	// Lumpy marks a time that chance can move by much for a whole block, as the order of functions does a tight loop's.
	Lumpy bool
	// Aliases are other names by which a gate may pick it. Several metrics may share one.
	Aliases []string
}

// IsPeak reports whether a metric is a peak of memory.
func IsPeak(metric string) bool { return strings.HasSuffix(metric, "_peak_bytes") }

func (m Metric) isTime() bool { return nanoseconds[m.Unit] > 0 }

// nanoseconds has the length of each unit of time.
var nanoseconds = map[string]float64{bundle.Milliseconds: 1e6, "ns": 1, "ns/op": 1}

// A Trial is one side's part of a block.
type Trial struct {
	// Samples has each metric's values in the order of their turns, so that the two sides' are paired.
	// If a metric's first call came before those, its time stands alone under METRIC.first.
	Samples map[string][]float64 `json:"samples"`
	// Noise is what else the host did meanwhile. It may be nil.
	Noise *host.Noise `json:"noise,omitempty"`
	// Record is the contest's own record, from which the trial was drawn.
	Record Record `json:"-"`
}

// A Record is what raw.json keeps of a trial. A contest that keeps nothing more uses Trial itself.
type Record interface{ Trial() Trial }

// Trial implements Record.
func (t Trial) Trial() Trial { return t }

// of returns the samples from which a pair's figure is made.
func (t Trial) of(pair Pair) []float64 {
	if apart := t.Samples[pair.Name()]; len(apart) > 0 {
		return apart
	}
	return t.Samples[pair.Metric]
}

// A Slot is a block's place in the schedule.
type Slot struct {
	Case   Case `json:"cell"`
	Number int  `json:"number"` // from 1, within the case
}

func (s Slot) String() string {
	return strings.TrimPrefix(fmt.Sprintf("%s, block %d", s.Case, s.Number), ", ")
}

// A Request says what a block is to sample.
type Request struct {
	Slot
	// Only names the metrics that are needed. A block may bring others along, and should bring their peak memory.
	Only []string
	// Overtime is set once the block is past the fewest that give a verdict. What is still
	// undecided then is noisy or near a limit, so more samples of it are well spent.
	Overtime bool
}

// Status words the request for the line of progress.
func (r Request) Status() string {
	if r.Overtime {
		return r.String() + ", undecided: " + few(r.Only)
	}
	return r.String()
}

// A BlockOf is one record of each side, taken in turns. It is the unit that a run
// keeps, so a resumed run never pairs samples from different times.
type BlockOf[R Record] struct {
	Slot
	// First is the side that took the first timed turn.
	First bundle.Side `json:"first"`
	// Seconds is how long the block took, which counts against -budget.
	Seconds float64 `json:"seconds,omitempty"`
	Base    R       `json:"base"`
	Subject R       `json:"engine"`
}

// A Block is a block as the method sees it.
type Block = BlockOf[Trial]

// Of returns a side's record.
func (b BlockOf[R]) Of(side bundle.Side) R {
	if side == bundle.Base {
		return b.Base
	}
	return b.Subject
}

// Trials returns the block as the method sees it.
func (b BlockOf[R]) Trials() Block {
	base, subject := b.Base.Trial(), b.Subject.Trial()
	base.Record, subject.Record = b.Base, b.Subject
	return Block{b.Slot, b.First, b.Seconds, base, subject}
}

// Sides has the base first, which is how benchstat tells its reference.
var Sides = []bundle.Side{bundle.Base, bundle.Subject}

// few joins the first few names, and counts the rest.
func few(names []string) string { return strings.Join(page.Few(names, 3), ", ") }
