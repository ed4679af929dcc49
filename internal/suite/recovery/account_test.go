package recovery

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/argonbench/argonbench/internal/engine"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/workload"
	"github.com/argonbench/argonbench/internal/workload/model"
)

func TestAccount(t *testing.T) {
	acked := func(ms float64, records int) Write { return Write{SentMS: ms, AckedMS: ms + 1, Records: records} }
	for name, c := range map[string]struct {
		writes    []Write
		barrierMS float64
		want      string
		final     bool
	}{
		"a loss and a duplicate do not cancel": {
			[]Write{acked(10, 0), acked(20, 2)}, 0, "1 lost, in item-00000000; 1 doubled, in item-00000001", true,
		},
		"neighbours make a range": {
			[]Write{acked(10, 2), acked(20, 3), acked(30, 1), acked(40, 2)},
			0,
			"3 doubled, in item-00000000 to item-00000001, item-00000003", true,
		},
		"capture has not got there": {
			[]Write{acked(10, 1), acked(20, 0)}, 15, "1 never captured, in item-00000001", false,
		},
		"but a barrier says that it has": {
			[]Write{acked(10, 1), acked(20, 0)}, 30, "1 lost, in item-00000001", true,
		},
		"a record that was seen has gone": {
			[]Write{{SentMS: 10, AckedMS: 11, SeenMS: 12}}, 0, "1 lost, in item-00000000", true,
		},
		"a write that was overtaken is not known to be lost": {
			[]Write{{SentMS: 10, AckedMS: 30}, acked(20, 1)}, 0, "1 never captured, in item-00000000", false,
		},
		"nor is one that was sent again later": {
			[]Write{{SentMS: 10, LostAck: Resent, SettledMS: 30}, acked(20, 1)}, 0, "1 never captured, in item-00000000", false,
		},
		"a write under way may have a record or none": {
			[]Write{{LostAck: Unknown}, {LostAck: Unknown, Records: 1}, acked(20, 1)}, 30, "", false,
		},
		"but never two": {
			[]Write{{LostAck: Unknown, Records: 2}}, 0, "1 doubled, in item-00000000", true,
		},
		"without an acknowledgement the sandbox decides": {
			[]Write{{LostAck: Applied}, {SentMS: 5, LostAck: Dropped, Records: 1}, {LostAck: Dropped}},
			0,
			"1 lost, in item-00000000; 1 logged, but never applied, in item-00000001", true,
		},
	} {
		a := accountFor(c.writes, c.barrierMS)
		if got := strings.Join(a.faults(), "; "); got != c.want || suite.IsWrong(a.err()) != c.final || (a.err() == nil) != (got == "") {
			t.Errorf("%s: got %q and the error %v, want %q", name, got, a.err(), c.want)
		}
	}
}

func record(document int, lsn int64) engine.Record {
	return engine.Record{DocumentID: workload.ID(document), LSN: lsn}
}

func TestRecordsGoToTheirDocumentsWritesInOrder(t *testing.T) {
	writes := []Write{
		{Verb: model.Insert, Document: 0},
		{Verb: model.Insert, Document: 1},
		{Verb: model.Update, Document: 0},
		{Verb: model.Delete, Document: 1},
	}
	log, strays := attribute(writes, []engine.Record{record(0, 9), record(1, 5), record(7, 8), record(0, 7), record(0, 6)})
	if want := []entry{{5, 1}, {6, 0}, {7, 2}, {9, 2}}; !slices.Equal(log, want) || !slices.Equal(strays, []string{`"item-00000007"`}) {
		t.Errorf("the log is %v, with the strays %v", log, strays)
	}
	for i, want := range []int{1, 1, 2, 0} {
		if writes[i].Records != want {
			t.Errorf("write %d has %d records, want %d", i, writes[i].Records, want)
		}
	}
}

func TestARecordThatIsPolledTwiceStandsForOneWrite(t *testing.T) {
	tracker := newTracker()
	time.Sleep(time.Millisecond) // so that no time is zero
	for _, document := range []int{0, 1, 0} {
		tracker.send(Write{Verb: model.Update, Document: document})
	}
	for _, step := range []struct {
		records []engine.Record
		oldest  int
	}{
		{[]engine.Record{record(1, 2), record(99, 3), {DocumentID: "other"}}, 0},
		{[]engine.Record{record(0, 1)}, 2},
		{[]engine.Record{record(0, 1)}, 2},
		{[]engine.Record{record(0, 1), record(0, 4), record(0, 5)}, 3},
	} {
		if tracker.see(step.records); tracker.tally().oldest != step.oldest {
			t.Fatalf("after %v the tracker awaits write %d, want %d", step.records, tracker.tally().oldest, step.oldest)
		}
	}
}

func TestThePatienceWaitsForABatchToFill(t *testing.T) {
	for name, c := range map[string]struct {
		rate             float64
		writes           int
		upSince, excused float64
		overdueAtSeconds float64
	}{
		"Argon's 200 records at 2 a second": {rate: 2, writes: 200, overdueAtSeconds: 99.5 + 60},
		"a batch is full in the end":        {rate: 2, writes: 1000, overdueAtSeconds: 125 + 60},
		"rare writes keep no batch open":    {rate: 0.5, writes: 100, overdueAtSeconds: 60},
		"the engine was down":               {rate: 0.5, writes: 1, upSince: 5000, overdueAtSeconds: 65},
		"a transaction was open":            {rate: 0.5, writes: 1, excused: 80_000, overdueAtSeconds: 140},
	} {
		load := Load{Rate: c.rate}
		trial := trial{config: Config{Patience: time.Minute}, tracker: newTracker(), batch: load.batch()}
		for i := range c.writes {
			trial.tracker.writes = append(trial.tracker.writes, Write{SentMS: load.dueMS(i), AckedMS: load.dueMS(i) + 1})
		}
		trial.upSinceMS.Store(&c.upSince)
		trial.excusedMS.Store(&c.excused)
		state, at := trial.tracker.tally(), c.overdueAtSeconds*1e3
		if trial.overdue(state, at-10) || !trial.overdue(state, at+10) {
			t.Errorf("%s: the first write is not overdue from %v s on", name, c.overdueAtSeconds)
		}
	}
}

func TestThePastIsReadMostlyWithinOutages(t *testing.T) {
	p := Part{Outages: []Outage{{BeganMS: 5000, RecoveredMS: 5200}}}
	var log []entry
	for i := range 10_000 {
		p.Writes, log = append(p.Writes, Write{DueMS: float64(i), SeenMS: float64(i)}), append(log, entry{write: i})
	}
	reads := p.pastReads(log)
	within := slices.DeleteFunc(slices.Clone(reads), func(length int) bool { return length <= 5000 || length > 5201 })
	if len(slices.Compact(reads)) != 100 || len(within) != 75 {
		t.Errorf("%d of these reads are within the outage: %v", len(within), reads)
	}
	if got := p.pastReads(log[:3]); !slices.Equal(got, []int{1, 2, 3}) {
		t.Errorf("a short log is read at %v, and not at every record", got)
	}
}
