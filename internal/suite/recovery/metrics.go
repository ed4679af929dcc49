package recovery

import "github.com/argonbench/argonbench/internal/stats"

// The metrics that other code names.
const (
	OpenLoopLag    = "open_loop_lag_ms"
	undisturbedLag = "open_loop_undisturbed_lag_ms"
	killRecovery   = "kill_restart_to_caught_up_ms"
)

// A metric is one kind of duration, derived from a part's record.
type metric struct {
	part, name, meaning string
	values              func(Part) []float64
}

var metrics = []metric{
	{routinePart, "closed_loop_ack_ms", "from the start of a write to its majority acknowledgement", func(p Part) []float64 {
		return perWrite(p, true, func(w Write) float64 { return w.AckedMS - w.SentMS })
	}},
	{routinePart, "closed_loop_lag_ms", "from the start of a write until polling sees its record, with the engine up and a barrier asked for", func(p Part) []float64 {
		return perWrite(p, false, func(w Write) float64 { return w.SeenMS - w.SentMS })
	}},
	{loadPart, OpenLoopLag, "from the intended start of a write until polling sees its record, outages included", func(p Part) []float64 {
		return perWrite(p, true, Write.lagMS)
	}},
	{loadPart, undisturbedLag, "the same, for the writes that no outage overlapped", func(p Part) []float64 {
		if len(p.Outages) == 0 {
			return nil
		}
		return perWrite(p, false, Write.lagMS)
	}},
	{loadPart, "open_loop_ack_ms", "from the intended start of a write to its majority acknowledgement", func(p Part) []float64 {
		return perWrite(p, true, func(w Write) float64 { return w.AckedMS - w.DueMS })
	}},
	{loadPart, "open_loop_start_delay_ms", "how late the suite itself started a write; this is part of the lag", func(p Part) []float64 {
		return perWrite(p, true, func(w Write) float64 { return w.SentMS - w.DueMS })
	}},
	{loadPart, killRecovery, "from the restart until the log holds every write sent before the engine answered", func(p Part) []float64 {
		return recoveries(p.kills())
	}},
}

func (w Write) lagMS() float64 { return w.SeenMS - w.DueMS }

// perWrite measures each write that was acknowledged and seen.
func perWrite(p Part, withDisturbed bool, measure func(Write) float64) (values []float64) {
	for _, w := range p.Writes {
		if w.acknowledged() && w.SeenMS > 0 && (withDisturbed || !p.disturbed(w)) {
			values = append(values, measure(w))
		}
	}
	return values
}

func recoveries(outages []Outage) (values []float64) {
	for _, o := range outages {
		if o.RecoveredMS > 0 {
			values = append(values, o.recoveryMS())
		}
	}
	return values
}

// summarize leaves out a metric that has no samples.
func (p Part) summarize() map[string]stats.Summary {
	summaries := map[string]stats.Summary{}
	for _, m := range metrics {
		if values := m.values(p); m.part == p.Name && len(values) > 0 {
			summaries[m.name] = stats.Summarize(values)
		}
	}
	return summaries
}
