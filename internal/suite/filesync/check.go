package filesync

import (
	"math"
	"reflect"
	"slices"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/filesync/hazard"
	"github.com/argonbench/argonbench/internal/suite/filesync/netprobe"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

// Check works every derived figure out again from the samples.
func (r *Result) Check() []string {
	if err := r.Config.Check(); err != nil {
		return []string{"config: " + err.Error()}
	}
	return r.checkTools()
}

func (r *Result) checkTools() (problems suite.Problems) {
	r.Conditions.check(&problems, r.Config.Remote != PluginsOwn)
	if !problems.Unless(len(r.Tools) == len(r.Config.toolNames()), "has %d tools, and its config %d", len(r.Tools), len(r.Config.toolNames())) {
		return problems
	}
	starts := startupCount
	if r.withoutStarts {
		starts = 0
	}
	for i, t := range r.Tools {
		r.checkIdentity(&problems, i)
		problems.Unless(reflect.DeepEqual(t.Signature, r.signatureOf(t.Identity)), "%s: the signature is not what the run recorded", t.Name)
		problems.Unless(slices.Equal(t.AllDeviations, r.deviationsOf(t.Identity)), "%s: the deviations are not those of the config and the tool", t.Name)
		problems.Unless(len(t.Rounds) == r.Config.Repeat, "%s: has %d rounds, and the config asks for %d", t.Name, len(t.Rounds), r.Config.Repeat)
		for n, round := range t.Rounds {
			round.check(&problems, t.label(n), t.Driver, starts)
		}
		r.checkHazards(&problems, t)
	}
	return problems
}

func (c Conditions) check(problems *suite.Problems, measured bool) {
	problems.Unless((c.Ping != nil) == measured && (c.Speed != nil) == measured && (!measured || c.Entered == Network{}),
		"the ping and the speeds are not measured or entered as the config's remote has them")
	if p := c.Ping; p != nil && problems.Unless(len(p.SamplesMS) == netprobe.PingCount, "ping: has %d samples", len(p.SamplesMS)) {
		mean := netprobe.TrimmedMean(p.SamplesMS)
		problems.Unless(positive(p.SamplesMS...) && near(p.MeanMS, mean), "ping: the mean is %v ms, and the samples give %v", p.MeanMS, mean)
	}
	if s := c.Speed; s != nil {
		want := netprobe.SpeedOf(s.UploadMS, s.DownloadMS)
		problems.Unless(positive(s.UploadMS, s.DownloadMS) && near(s.UploadMiBs, want.UploadMiBs) && near(s.DownloadMiBs, want.DownloadMiBs),
			"speed: %v and %v MiB/s are not what the timings give", s.UploadMiBs, s.DownloadMiBs)
	}
}

func (r *Result) checkIdentity(problems *suite.Problems, i int) {
	id := r.Tools[i].Identity
	problems.Unless(id.Driver == r.Config.driver(i), "%s: the driver is %q, and the config's %q", id.Name, id.Driver, r.Config.driver(i))
	for _, program := range id.programs() {
		problems.Unless(slices.Contains(r.Provenance.Programs, program), "%s: its version or hash is not the provenance's", program.Name)
	}
	if r.Config.Plugin == "" {
		d := r.Config.Tools[i]
		problems.Unless(id.Name == d.Name && id.Backend == r.Config.backend(d.Backend()) &&
			slices.Equal(id.Deviations[:min(len(id.Deviations), len(d.Deviations))], d.Deviations),
			"%s: its name, backend or deviations are not its definition's", id.Name)
	}
}

func (r Round) check(problems *suite.Problems, label string, driver Driver, starts int) {
	if !problems.Unless(len(r.StartupMS) == starts && len(r.Steps) == stepCount,
		"%s: has %d starts and %d steps, not %d and %d", label, len(r.StartupMS), len(r.Steps), starts, stepCount) {
		return
	}
	problems.Unless(starts == 0 || positive(r.StartupMS...), "%s: a start took no time", label)
	for i, s := range r.Steps {
		if !problems.Unless(s.Case == i/2 && s.Side == vault.Sides[i%2], "%s: step %d is out of order", label, i+1) {
			return
		}
		if driver == byDaemon && s.Side == vault.Replica {
			problems.Unless(s.MS == 0, "%s: step %d has a time, though the tool keeps running", label, i+1)
		} else {
			problems.Unless(positive(s.MS), "%s: step %d took no time", label, i+1)
		}
		problems.Unless(s.PeakBytes >= 0, "%s: step %d has a negative peak", label, i+1)
		problems.Unless(0 <= s.Errors.Standard && s.Errors.Standard <= s.Errors.Strict && len(s.Sample) == min(s.Errors.Strict, sampleSize),
			"%s: step %d counts errors that do not fit its problems", label, i+1)
	}
	if driver == byCommand { // any other tool can go on syncing after the last step
		r.checkProblems(problems, label)
	}
	got, want := r, Round{Figures: r.figures()}
	for _, row := range append([]timing{startup}, syncTimings...) {
		problems.Unless(near(row.of(got), row.of(want)), "%s: %q is %v ms, and the samples give %v", label, row.label, row.of(got), row.of(want))
	}
	problems.Unless(got.Figures.Errors == want.Figures.Errors,
		"%s: counts %+v errors, and lists %+v", label, got.Figures.Errors, want.Figures.Errors)
}

// checkProblems holds the final validation against each vault's last step. The
// replica's sync comes between for the original, and may have added damage.
func (r Round) checkProblems(problems *suite.Problems, label string) {
	for _, step := range r.Steps[stepCount-len(vault.Sides):] {
		last, final := step.Errors, vault.CountOf(r.Problems[step.Side])
		problems.Unless(last == final || step.Side == vault.Original && last.Strict <= final.Strict && last.Standard <= final.Standard,
			"%s: the %s had %+v errors after its last sync, and lists %+v", label, step.Side, last, final)
	}
}

func (r *Result) checkHazards(problems *suite.Problems, t ToolResult) {
	var want []string
	if r.Config.Hazards {
		want = each(r.Hazards, func(h bundle.Hazard) string { return h.ID + ": " + h.Title })
	}
	got := each(t.Hazards, func(h hazard.Result) string { return h.ID + ": " + h.Title })
	problems.Unless(slices.Equal(got, want), "%s: has the hazards %q, and the config asks for %q", t.Name, got, want)
	for _, h := range t.Hazards {
		problems.Unless(slices.Contains(hazard.Outcomes, h.Outcome) && (h.Outcome == hazard.Passed) == (h.Detail == ""),
			"%s: hazard %s has the outcome %q, with the reason %q", t.Name, h.ID, h.Outcome, h.Detail)
	}
}

func positive(values ...float64) bool { return slices.Min(values) > 0 }

// near allows for the last bit, in which processors may round differently.
func near(a, b float64) bool { return !math.IsInf(b, 0) && math.Abs(a-b) <= 1e-9*math.Abs(b) }
