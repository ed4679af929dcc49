package recovery

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAccount(t *testing.T) {
	acked := func(ms float64, records int) Write { return Write{SentMS: ms, AckedMS: ms + 1, Records: records} }
	for name, c := range map[string]struct {
		writes []Write
		want   []string
	}{
		"a loss and a duplicate do not cancel": {
			[]Write{acked(10, 0), acked(20, 2)}, []string{"1 lost: item-00000000", "1 doubled: item-00000001"},
		},
		"neighbours make a range": {
			[]Write{acked(10, 2), acked(20, 3), acked(30, 1), acked(40, 2)}, []string{"3 doubled: item-00000000 to item-00000001, item-00000003"},
		},
		"capture has not got there": {
			[]Write{acked(10, 1), acked(20, 0)}, []string{"1 never captured: item-00000001"},
		},
		"a write that was overtaken is not known to be lost": {
			[]Write{{SentMS: 10, AckedMS: 30}, acked(20, 1)}, []string{"1 never captured: item-00000000"},
		},
		"without an acknowledgement, once or not at all": {
			[]Write{{LostAck: Applied, Records: 1}, {LostAck: Dropped}}, nil,
		},
		"but never twice": {
			[]Write{{LostAck: Applied, Records: 2}}, []string{"1 doubled: item-00000000"},
		},
		"and as the sandbox has it": {
			[]Write{{LostAck: Applied}, {SentMS: 5, LostAck: Dropped, Records: 1}},
			[]string{"1 lost: item-00000000", "1 logged, but never applied: item-00000001"},
		},
	} {
		if got := account(c.writes); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestALostAcknowledgementIsAwaitedOnlyIfApplied(t *testing.T) {
	l := newLedger()
	time.Sleep(time.Millisecond) // so that no time is zero
	first, second := l.send(0), l.send(0)
	awaits := func(want int) {
		t.Helper()
		if got := l.tally().oldest; got != want {
			t.Fatalf("the ledger awaits write %d, want %d", got, want)
		}
	}
	l.settle(first, Unknown)
	awaits(second)
	l.see([]int{second, -1, 99})
	awaits(2)
	l.settle(first, Applied)
	awaits(first)
	if l.tally().owedSinceMS == 0 {
		t.Error("an applied write could be awaited for ever")
	}
	l.see([]int{first})
	awaits(2)
}

func TestTheScheduleFollowsFromTheSeed(t *testing.T) {
	for seed := range uint64(50) {
		load := Load{Seconds: 1 + int(seed), Kills: 20, Seed: seed, Failover: true}
		blows := load.schedule()
		if len(blows) != 21 || blows[0].at <= 0 || blows[20].at >= seconds(load.Seconds) || !slices.Equal(blows, load.schedule()) {
			t.Fatalf("seed %d gives %v", seed, blows)
		}
		if load.Seed++; slices.Equal(blows, load.schedule()) {
			t.Fatalf("seeds %d and %d give the same moments", seed, load.Seed)
		}
	}
}

func TestLagRunsFromTheIntendedStart(t *testing.T) {
	p := Part{
		Name:    loadPart,
		Outages: []Outage{{Cause: KillAtWrite, BeganMS: 110, RestartMS: 150, RecoveredMS: 400}},
		Writes: []Write{
			{DueMS: 0, SentMS: 30, AckedMS: 31, SeenMS: 35}, // the writer was late
			{DueMS: 100, SentMS: 100, AckedMS: 101, SeenMS: 400},
			{DueMS: 200, SentMS: 200, SeenMS: 400, LostAck: Applied},
			{DueMS: 500, SentMS: 500, AckedMS: 501, SeenMS: 505},
		},
	}
	s := p.summarize()
	if all, calm := s[OpenLoopLag], s[undisturbedLag]; all.N != 3 || all.Max != 300 || calm.N != 2 || calm.Max != 35 || s[killRecovery].Max != 250 {
		t.Errorf("the summaries are %+v", s)
	}
}

func TestAnOutageEndsOnlyWithProofOfCapture(t *testing.T) {
	kill, failover := Load{Seconds: 1, Kills: 1}, Load{Seconds: 1, Failover: true}
	for _, c := range []struct {
		load                         Load
		began, restart, back, caught float64
		complaint                    string
	}{
		{kill, 900, 1010, 1020, 1100, ""},
		{kill, 900, 910, 920, 920, "no write to catch up on"},
		{failover, 900, 900, 920, 1100, ""},
		{failover, 900, 900, 920, 920, "before its writes were seen"},
		{failover, 900, 910, 920, 1100, "not timed from its beginning"},
	} {
		planned := c.load.schedule()[0]
		p := Part{
			Name:    loadPart,
			Outages: []Outage{{planned.cause, float64(planned.at.Milliseconds()), c.began, c.restart, c.back, c.caught}},
			Writes:  []Write{{SentMS: 1000, AckedMS: 1001, SeenMS: 1100}, {SentMS: 2000, AckedMS: 2001, SeenMS: 2002}},
		}
		got := strings.Join(p.checkOutages(Config{Load: c.load}), "\n")
		if (got == "") != (c.complaint == "") || !strings.Contains(got, c.complaint) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestABusyHostIsReported(t *testing.T) {
	for noise, warnings := range map[Noise]int{
		{CapacitySeconds: 100, OthersSeconds: 50, MongodSeen: true}: 1,
		{CapacitySeconds: 100, OthersSeconds: 5, MongodSeen: true}:  0,
		{CapacitySeconds: 100, OthersSeconds: 50}:                   0,
	} {
		if got := len((&Result{Parts: []Part{{Noise: noise}}}).noiseWarnings()); got != warnings {
			t.Errorf("%+v: %d warnings, want %d", noise, got, warnings)
		}
	}
}

func TestTheHealthWarningFollowsTheLastUptime(t *testing.T) {
	for backMS, warnings := range map[float64]int{30_100: 1, 29_900: 0} {
		r := Result{Parts: []Part{{Outages: []Outage{{Cause: HalfwayKill, BackMS: backMS}}, Stop: &Stop{AskedMS: 60_000}}}}
		if got := len(r.healthWarning()); got != warnings {
			t.Errorf("back at %v ms: %d warnings, want %d", backMS, got, warnings)
		}
	}
}
