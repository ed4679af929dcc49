package compare

import (
	"maps"
	"slices"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/stats/paired"
)

// A tally follows the blocks in their order, and says which is due next. A run measures
// by it, and verify replays it, so a bundle cannot have stopped where it pleased.
type tally struct {
	Config
	header *bundle.Header
	cases  []Case
	// tracks has those of each case, in the order of its metrics.
	tracks map[Case][]*track
	// gatedCases has the cases in which anything is gated, and timed is set if any samples are.
	gatedCases map[Case]bool
	timed      bool

	blocks  []Block
	taken   map[Case]int
	seconds float64
	checks  []Check
	// opening names the metrics that a case's first block was asked for, and undecided those that want more blocks.
	opening, undecided map[Case][]string
}

func newTally(config Config, header *bundle.Header) *tally {
	t := &tally{
		Config: config, header: header, cases: config.Contest.Cases(), timed: len(config.sampledGate()) > 0,
		tracks: map[Case][]*track{}, gatedCases: map[Case]bool{},
		taken: map[Case]int{}, opening: map[Case][]string{}, undecided: map[Case][]string{},
	}
	for _, pair := range config.Gate {
		t.gatedCases[pair.Case] = true
	}
	t.layTracks()
	for _, in := range t.cases {
		t.undecided[in] = t.openMetrics(in)
		t.opening[in] = t.request(Slot{in, 1}).Only
	}
	return t
}

// layTracks gives each pair its role and its rule, before anything is measured.
func (t *tally) layTracks() {
	gate, rule := pairSet(t.sampledGate()), t.Rule()
	timedCases := map[Case]bool{}
	for pair := range gate {
		timedCases[pair.Case] = true
	}
	var all []*track
	var guards float64
	for _, in := range t.cases {
		for _, metric := range t.Contest.Metrics(in) {
			t.tracks[in] = append(t.tracks[in], t.tracksOf(in, metric, gate, timedCases[in])...)
		}
		all = append(all, t.tracks[in]...)
	}
	for _, k := range all {
		if k.role == guarded {
			guards++
		}
	}
	for _, k := range all {
		k.rule = rule
		if k.role == guarded {
			size := t.guardSize(k.Figure)
			k.rule = paired.Rule{Shares: guards / guardsShare, Least: rule.Least, Regress: size, Pass: size}
		}
		k.rule.Lumpy = k.metric.Lumpy
		if k.role != shown && t.Sequential() {
			k.sequence = k.rule.Sequence()
		}
	}
}

// tracksOf returns the track of a metric's typical call, and those of its other figures that are gated or guarded.
func (o Options) tracksOf(in Case, metric Metric, gate map[Pair]bool, timedCase bool) (tracks []*track) {
	for _, figure := range metric.figures() {
		k := &track{Pair: Pair{Case: in, Metric: metric.Name, Figure: figure}, metric: metric}
		guardsMemory := IsPeak(metric.Name) && timedCase
		guardsTime := gate[k.plain()] && (figure == Mean || figure == First)
		switch {
		case gate[k.Pair]:
			k.role = gated
		case o.Guards && (guardsMemory || guardsTime):
			k.role = guarded
		case figure != Typical:
			continue
		}
		tracks = append(tracks, k)
		k.typical = tracks[0]
	}
	return tracks
}

// add takes the block that was due.
func (t *tally) add(block Block) {
	// Peak memory depends on all that ran, so a block that leaves some of that out says nothing of it.
	asked := setOf(t.request(block.Slot).Only)
	whole := !slices.ContainsFunc(t.opening[block.Case], func(metric string) bool { return !asked[metric] })
	for _, k := range t.tracks[block.Case] {
		base, subject := pairedSamples(t.header.Method, block, k.Pair)
		lone := k.role == guarded && k.Figure == First && len(block.Base.Samples[k.Metric]) == 1 // it is the typical call too
		if len(base) > 0 && !lone && (whole || !IsPeak(k.Metric)) {
			k.add(base, subject)
		}
	}
	t.blocks = append(t.blocks, block)
	t.taken[block.Case]++
	t.seconds += block.Seconds
	t.undecided[block.Case] = t.openMetrics(block.Case)
	t.checks = t.runChecks()
}

// pairedSamples returns the two sides' samples for a pair, or none if they do not pair up.
// In the first release whole trials took turns, so only their medians are a pair.
func pairedSamples(method string, block Block, pair Pair) (base, subject []float64) {
	base, subject = block.Base.of(pair), block.Subject.of(pair)
	switch {
	case len(base) == 0 || len(base) != len(subject):
		return nil, nil
	case method == bundle.PairedT:
		return []float64{Typical.of(base)}, []float64{Typical.of(subject)}
	}
	return base, subject
}

func (t *tally) runChecks() []Check {
	if checker, ok := t.Contest.(Checker); ok {
		return checker.Checks(t.header, t.blocks)
	}
	return nil
}

func (t *tally) openMetrics(in Case) (metrics []string) {
	for _, k := range t.tracks[in] {
		if !k.open() {
			continue
		}
		if IsPeak(k.Metric) {
			metrics = append(metrics, t.opening[in]...)
		}
		if !IsPeak(k.Metric) || k.role == gated {
			metrics = append(metrics, k.Metric)
		}
	}
	return metrics
}

// request says what a block is to sample: what is undecided, or has too few samples yet for
// its budget. The first blocks also sample what is only shown, unless that is left out.
func (t *tally) request(slot Slot) Request {
	wanted := setOf(t.undecided[slot.Case])
	if budgeter, ok := t.Contest.(Budgeter); ok {
		maps.Copy(wanted, setOf(budgeter.ShortOfSamples(slot.Case, slot.Number-1)))
	}
	if slices.ContainsFunc(t.checks, func(c Check) bool { return c.Open }) {
		maps.Copy(wanted, setOf(t.opening[slot.Case]))
	}
	showsAll := !t.OnlyGated && (!t.Sequential() || t.timed && slot.Number <= paired.LeastBlocks)
	request := Request{Slot: slot, Overtime: t.Sequential() && slot.Number > t.Least()}
	for _, k := range t.tracks[slot.Case] {
		toShow := showsAll && k.role == shown && !IsPeak(k.Metric)
		if k.Figure == Typical && (wanted[k.Metric] || toShow) {
			request.Only = append(request.Only, k.Metric)
		}
	}
	return request
}

// ended reports whether the verdict is such that more blocks are of no use.
func (t *tally) ended() bool {
	if slices.ContainsFunc(t.checks, func(c Check) bool { return c.Ends && c.Verdict == paired.Regressed }) {
		return true
	}
	return t.EndsAtRegression && slices.ContainsFunc(t.tracks[t.cases[0]], func(k *track) bool { return k.verdict() == paired.Regressed })
}

// wants reports whether a block is to be measured, if it is its case's next.
func (t *tally) wants(slot Slot) bool {
	switch {
	case len(t.request(slot).Only) == 0:
		return false
	case !t.Sequential():
		return slot.Number <= t.Blocks
	case slot.Number <= fewestBlocks:
		return true
	}
	return slot.Number <= t.MaxBlocks && t.seconds < t.TimeBudget.Seconds() && !t.ended()
}

// place ranks the blocks. A fixed number of them goes case by case. Otherwise the gated cases
// take turns, so that the budget is not all spent on the first, and then the others do.
func (t *tally) place(slot Slot) int {
	switch {
	case !t.Sequential():
		return 0
	case t.gatedCases[slot.Case]:
		return slot.Number
	}
	return paired.MostBlocks + slot.Number
}

// next returns the block that is due.
func (t *tally) next() (slot Slot, due bool) {
	for _, in := range t.cases {
		candidate := Slot{in, t.taken[in] + 1}
		if (!due || t.place(candidate) < t.place(slot)) && t.wants(candidate) {
			slot, due = candidate, true
		}
	}
	return slot, due
}

// foreseen lists the next block, and those after it that are all but sure to be taken.
func (t *tally) foreseen() (slots []Slot) {
	unsure := func(slot Slot) bool { return t.Sequential() && slot.Number > t.Least() }
	for _, in := range t.cases {
		for slot := (Slot{in, t.taken[in] + 1}); t.wants(slot); slot.Number++ {
			slots = append(slots, slot)
			if unsure(slot) {
				break
			}
		}
	}
	slices.SortStableFunc(slots, func(a, b Slot) int { return t.place(a) - t.place(b) })
	if end := slices.IndexFunc(slots, unsure); end >= 0 {
		return slots[:max(1, end)]
	}
	return slots
}

// findings weighs each pair that has enough blocks for an interval. watched has the guards that do not stand out.
func (t *tally) findings() (findings, watched []Finding) {
	findings = []Finding{}
	for _, in := range t.cases {
		for _, k := range t.tracks[in] {
			if len(k.values) < fewestBlocks {
				continue
			}
			f := k.finding(t.Sequential())
			if f.Guard && f.Verdict == "" {
				watched = append(watched, f)
			} else {
				findings = append(findings, f)
			}
		}
	}
	return findings, watched
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
