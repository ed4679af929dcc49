package workflow

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/sys/spelling"
)

// A Budget is the worst that one figure of a metric may be: a ceiling, or a floor where more is better.
type Budget struct {
	Metric string `json:"metric"`
	// Cell is a Cell.ID, or empty for every cell.
	Cell string `json:"cell,omitempty"`
	// Figure is one of figureNames.
	Figure string  `json:"figure"`
	Limit  float64 `json:"limit"`
}

func figureNames() []string { return []string{"min", "p50", "p95", "p99", "max"} }

// NewBudget reads METRIC[@CELL][.FIGURE]. Config.Validate says whether it means anything.
func NewBudget(key string, limit float64) Budget {
	name, figure, hasFigure := strings.Cut(strings.ToLower(strings.Join(strings.Fields(key), "")), ".")
	name, cell, _ := strings.Cut(name, "@")
	metric, _, _ := findMetric(name)
	switch {
	case hasFigure:
	case metric.Per != perCell && metric.Per != perWorker:
		figure = "p50"
	case metric.Better == bundle.Higher: // such a metric has too few samples for a median
		figure = "min"
	default:
		figure = "max"
	}
	return Budget{cmp.Or(metric.Name, name), cell, figure, limit}
}

func (b Budget) String() string {
	return strings.TrimSuffix(b.Metric+"@"+b.Cell, "@") + "." + b.Figure
}

// of returns the budget's figure, and its percentile if it is one.
func (b Budget) of(s stats.Summary) (value float64, percent int) {
	percent, _ = strconv.Atoi(strings.TrimPrefix(b.Figure, "p"))
	return map[string]float64{"min": s.Min, "p50": s.P50, "p95": s.P95, "p99": s.P99, "max": s.Max}[b.Figure], percent
}

func (c Config) validateBudget(b Budget) error {
	var cells []string
	for _, cell := range c.Matrix() {
		cells = append(cells, cell.ID())
	}
	switch {
	case !slices.ContainsFunc(c.Metrics(), func(m bundle.Metric) bool { return m.Name == b.Metric }):
		return fmt.Errorf("%s matches no figure: %w", b, c.Unmeasured(b.Metric))
	case b.Cell != "" && !slices.Contains(cells, b.Cell):
		return fmt.Errorf("%s matches no figure: the run has no cell %s", b, spelling.Unknown(b.Cell, cells))
	case !slices.Contains(figureNames(), b.Figure):
		return fmt.Errorf("%s matches no figure: there is no %s", b, spelling.Unknown(b.Figure, figureNames()))
	case !(b.Limit >= 0) || math.IsInf(b.Limit, 0):
		return fmt.Errorf("%s must be a number from 0 up, not %v", b, b.Limit)
	}
	return nil
}

// BudgetWarnings names the budgets that so many trials of each cell take too few samples to judge.
func (c Config) BudgetWarnings(trials int) (warnings []string) {
	header := bundle.Header{Metrics: c.Metrics()}
	for _, b := range c.Budgets {
		metric, _ := header.Metric(b.Metric)
		for _, cell := range c.Cells() {
			if why := b.tooFew(trials * c.Samples(metric, cell)); why != "" && b.covers(cell) {
				warnings = append(warnings, fmt.Sprintf("the budget %s will be inconclusive: %s", b, why))
				break
			}
		}
	}
	return warnings
}

// Unjudged names the metrics of a cell whose budgets need more samples than so many trials take.
func (c Config) Unjudged(cell Cell, trials int) (metrics []string) {
	for _, b := range c.Budgets {
		if metric, _, _ := findMetric(b.Metric); b.covers(cell) && b.tooFew(trials*c.Samples(metric, cell)) != "" {
			metrics = append(metrics, b.Metric)
		}
	}
	return metrics
}

func (b Budget) covers(cell Cell) bool { return b.Cell == "" || b.Cell == cell.ID() }

// tooFew says why some number of samples cannot judge the budget, if so.
func (b Budget) tooFew(samples int) string {
	_, percent := b.of(stats.Summary{})
	needed := 1
	for percent > 0 && !stats.Bounds(needed, percent) {
		needed++
	}
	if samples >= needed {
		return ""
	}
	return fmt.Sprintf("its %s takes %s, and there are %d", b.Figure, page.Plural(needed, "sample"), samples)
}

// The verdicts on a budget.
const (
	overBudget   = "over budget"
	inconclusive = "inconclusive"
	withinBudget = "within budget"
)

// A ruling is the verdict on one budget in one cell.
type ruling struct {
	Budget
	cell         Cell
	metric       bundle.Metric
	sampled      bool
	value        float64
	verdict, why string
}

// A Judgement has every ruling, the worst first.
type Judgement []ruling

// Judge holds each cell's figures against a valid configuration's budgets.
func (c Config) Judge(metrics []bundle.Metric, scenarios []Scenario) (j Judgement) {
	header := bundle.Header{Metrics: metrics}
	for _, b := range c.Budgets {
		for _, s := range scenarios {
			if metric, _ := header.Metric(b.Metric); b.covers(s.Cell) {
				j = append(j, b.rule(metric, s))
			}
		}
	}
	order := []string{overBudget, inconclusive, withinBudget}
	slices.SortStableFunc(j, func(a, b ruling) int { return slices.Index(order, a.verdict) - slices.Index(order, b.verdict) })
	return j
}

func (b Budget) rule(metric bundle.Metric, s Scenario) ruling {
	r := ruling{Budget: b, cell: s.Cell, metric: metric, verdict: inconclusive, why: b.tooFew(s.Summaries[b.Metric].N)}
	r.value, _ = b.of(s.Summaries[b.Metric])
	r.sampled = s.Summaries[b.Metric].N > 0
	missed := r.value > b.Limit
	if metric.Better == bundle.Higher {
		missed = r.value < b.Limit
	}
	switch {
	case r.why != "":
	case !missed:
		r.verdict = withinBudget
	case s.disturbance() != "" && metric.Unit == bundle.Milliseconds: // a busy host changes no size
		r.why = "it was missed while the host was busy with other work"
	default:
		r.verdict = overBudget
	}
	return r
}

// Pool joins several trials of one cell into a scenario for Judge. It is disturbed if any of them was.
func Pool(cell Cell, trials []Scenario, metrics []bundle.Metric) Scenario {
	pooled := Scenario{Cell: cell}
	for _, trial := range trials {
		if pooled.Samples = append(pooled.Samples, trial.Samples...); trial.disturbance() != "" {
			pooled.Noise = trial.Noise
		}
	}
	pooled.Summaries = pooled.summaries(metrics)
	return pooled
}

// Missed reports whether any figure is over its budget.
func (j Judgement) Missed() bool { return len(j) > 0 && j[0].verdict == overBudget }

// Apply adds the rulings to an outline, and makes its outcome theirs where that is worse.
func (j Judgement) Apply(outline *suite.Outline) {
	for _, r := range j {
		outline.Verdicts = append(outline.Verdicts, bundle.Verdict{Case: r.cell.Case(), Of: r.Metric, Verdict: r.verdict, Detail: r.sentence()})
	}
	const exitOver, exitInconclusive = 3, 4
	switch {
	case len(j) == 0 || outline.ExitCode == exitOver:
	case j.Missed():
		outline.Outcome, outline.ExitCode = overBudget, exitOver
	case j[0].verdict == inconclusive && outline.ExitCode == 0:
		outline.Outcome, outline.ExitCode = inconclusive, exitInconclusive
	}
}

func (r ruling) limit() string {
	limit := strconv.FormatFloat(r.Limit, 'f', -1, 64)
	if r.metric.Better == bundle.Higher {
		return "at least " + limit + " " + r.metric.Unit
	}
	return "at most " + limit + " " + r.metric.Unit
}

// measured has all the digits that it takes to differ from the limit.
func (r ruling) measured() string {
	if !r.sampled {
		return "not measured"
	}
	text := page.Short(r.value)
	if rounded, _ := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64); cmp.Compare(rounded, r.Limit) != cmp.Compare(r.value, r.Limit) {
		text = strconv.FormatFloat(r.value, 'f', -1, 64)
	}
	return text + " " + r.metric.Unit
}

func (r ruling) sentence() string {
	text := fmt.Sprintf("%s.%s is %s, and should be %s (%s)", r.Metric, r.Figure, r.measured(), r.limit(), r.cell)
	if r.why != "" {
		text += "; " + r.why
	}
	return text + "."
}

// Lead is the notice that a report starts with.
func (j Judgement) Lead() []page.Block {
	if len(j) == 0 {
		return nil
	}
	alike := 0
	for alike < len(j) && j[alike].verdict == j[0].verdict {
		alike++
	}
	share := fmt.Sprintf("%d of %s", alike, page.Plural(len(j), "figure"))
	notice := map[string]page.Notice{
		overBudget:   {Tone: page.Bad, Title: "Over budget: " + share + "."},
		inconclusive: {Tone: page.Warning, Title: "Inconclusive: " + share + " could not be held against a budget."},
		withinBudget: {Tone: page.Good, Title: "Within budget: " + share + "."},
	}[j[0].verdict]
	const named = 3
	var sentences []string
	for _, r := range j[:min(alike, named)] {
		if r.verdict != withinBudget {
			sentences = append(sentences, r.sentence())
		}
	}
	notice.Text = strings.Join(append(sentences, "See Budgets."), " ")
	return []page.Block{notice}
}

// Section lists every ruling.
func (j Judgement) Section() []page.Block {
	if len(j) == 0 {
		return nil
	}
	table := page.Table{Figures: true, Header: []string{"Figure", "Cell", "Verdict", "Measured", "Budget", "Why"}}
	tones := map[string]page.Tone{overBudget: page.Bad, inconclusive: page.Warning, withinBudget: page.Good}
	for i, r := range j {
		table.Rows = append(table.Rows, []string{r.Metric + "." + r.Figure, r.cell.String(), r.verdict, r.measured(), r.limit(), cmp.Or(r.why, "–")})
		table.SetTone(i, slices.Index(table.Header, "Verdict"), tones[r.verdict])
	}
	return []page.Block{page.Heading("Budgets"), table}
}
