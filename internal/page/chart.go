package page

// Charts are drawn side by side, in HTML only, under a caption that says how
// to read them. Any figure that matters must also stand in a table.
type Charts struct {
	Caption string
	Charts  []Chart
}

// A Chart is Bars, Lines, Samples or Ratios.
type Chart interface{ chart() }

// Bars compares a few values, with one bar for each series in each group.
type Bars struct {
	Title, Unit string
	Series      []string // no legend is drawn for fewer than two
	Groups      []BarGroup
}

// A BarGroup has one value for each series.
type BarGroup struct {
	Label  string
	Values []float64
}

// Lines shows how values change along an axis.
type Lines struct {
	Title, XLabel, YLabel string
	LogX, LogY            bool
	Scatter               bool // points alone, with no line through them
	Series                []Series
	Marks                 []Mark
	// Ticks name places on the X axis, in place of its numbers.
	Ticks []Mark
}

// A Series is one line, in order of X.
type Series struct {
	Name      string
	Points    []Point
	Intervals []Interval
}

// An Interval is the range in which a series' true value at X probably lies.
type Interval struct{ X, Low, High float64 }

// A Point is one value of a series.
type Point struct{ X, Y float64 }

// A Mark is an event on the X axis, such as a kill.
type Mark struct {
	X     float64
	Label string
}

// Samples shows one metric's values in the order taken, beside their distribution.
type Samples struct {
	Title, Unit string
	Values      []float64
}

// Ratios shows estimates with their intervals, on a logarithmic axis around 1.
type Ratios struct {
	Title  string
	Rows   []Ratio
	Limits []Mark // thresholds to draw, such as 1.05
}

// A Ratio is an estimate and its interval.
type Ratio struct {
	Label               string
	Estimate, Low, High float64
	Tone                Tone
}

func (Bars) chart()    {}
func (Lines) chart()   {}
func (Samples) chart() {}
func (Ratios) chart()  {}
