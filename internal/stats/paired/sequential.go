package paired

import (
	"math"
	"slices"

	"github.com/argonbench/argonbench/internal/stats"
)

const (
	// alarmOdds keeps false alarms under 1 in 100, for all gated estimates together.
	alarmOdds = 100
	// passOdds keeps a wrong pass under 1 in 20. It sets each end of an interval too.
	passOdds = 20
	// slackShare is the part of the least regression that an alarm does not count. It absorbs
	// what is fixed in a binary, such as its layout, which no number of blocks averages out.
	slackShare = 0.4
)

// A Sequence is the evidence of blocks that go on until they decide. Its test
// stays valid however often it is looked at, if the values are symmetric about
// their centre.
type Sequence struct {
	rule    Rule
	values  []float64
	verdict Verdict
	settled bool
}

// Sequence returns the evidence of no blocks yet.
func (r Rule) Sequence() *Sequence { return &Sequence{rule: r, verdict: NoVerdict} }

// Add takes the next block's value, unless the sequence is settled.
func (s *Sequence) Add(logRatio float64) { s.AddUnder(logRatio, false) }

// AddUnder is Add for a caller that may have a doubt of its own. Under a doubt, nothing is passed.
func (s *Sequence) AddUnder(logRatio float64, doubt bool) {
	if s.settled {
		return
	}
	s.values = append(s.values, logRatio)
	if len(s.values) < s.rule.Least {
		return
	}
	slack := math.Log(1 + slackShare*(s.rule.Regress-1))
	slower := s.oddsAbove(slack) >= alarmOdds*s.rule.Shares
	passed := !doubt && s.oddsBelow(math.Log(s.rule.Pass)) >= passOdds
	large := (slower || passed) && s.Ratio() >= s.rule.Regress
	switch {
	case slower && large:
		s.verdict, s.settled = Regressed, true
	case passed:
		// A pass needs fewer blocks than an alarm. So that a slowdown between the rule's
		// two sizes does not always slip through, it is given the time to raise one.
		s.verdict, s.settled = Passed, !large
	default:
		s.verdict = Inconclusive
	}
}

// Settled reports whether the verdict is final, so that no more blocks are needed.
func (s *Sequence) Settled() bool { return s.settled }

// Verdict is what the blocks so far allow one to say.
func (s *Sequence) Verdict() Verdict { return s.verdict }

// Blocks is how many blocks the verdict rests on.
func (s *Sequence) Blocks() int { return len(s.values) }

// Ratio is the estimate without its interval. It needs a block or more.
func (s *Sequence) Ratio() float64 { return math.Exp(hodgesLehmann(s.values)) }

// Estimate returns the ratio of subject to base. It needs two blocks or more. The interval holds the
// ratios that the test does not reject, so each end is right 19 times in 20. The test bounds nothing
// with few blocks, which get a t interval.
func (s *Sequence) Estimate() Estimate {
	if len(s.values) < s.rule.Least {
		return Weigh(s.values).Estimate()
	}
	least, most := slices.Min(s.values)-1, slices.Max(s.values)+1
	change := stats.Change{
		Ratio: s.Ratio(),
		Low:   math.Exp(boundary(least, most, s.oddsAbove)),
		High:  math.Exp(boundary(most, least, s.oddsBelow)),
	}
	return Estimate{change, min(1, 1/s.oddsAbove(0))}
}

// Anytime estimates a ratio that is not judged, from blocks whose number was not fixed beforehand.
func Anytime(logRatios []float64) Estimate {
	s := Sequence{rule: Rule{Least: LeastBlocks}, values: logRatios}
	return s.Estimate()
}

// oddsAbove is the evidence that the values' centre lies above a point, and oddsBelow the reverse.
func (s *Sequence) oddsAbove(point float64) float64 { return s.wealth(point, 1) }
func (s *Sequence) oddsBelow(point float64) float64 { return s.wealth(point, -1) }

// A bet is a way to gamble on each value. Its stake is the most of its wealth that one value can win or lose.
// The larger its scale, the nearer to the point a value may lie and still count in full.
type bet struct{ stake, scale float64 }

var (
	// usualBets have several scales, so that one of them suits the noise.
	usualBets = []bet{{0.9, 2}, {0.9, 5}, {0.9, 12}, {0.9, 30}}
	// lumpyBets suit values of which half lie close together, and the rest far out on both sides. The far ones
	// ruin a high stake on a large scale, and a small scale learns little from the close ones. A low stake outlasts them.
	lumpyBets = []bet{{0.4, 20}, {0.9, 5}, {0.9, 12}, {0.9, 30}}
)

// wealth is what a gambler holds who starts with 1, splits that among several bets, and wins
// with each value that lies on one side of a point. If the point is their centre the game is fair,
// and by Ville's inequality the chance of ever holding W is at most 1/W.
func (s *Sequence) wealth(point, side float64) float64 {
	bets := usualBets
	if s.rule.Lumpy {
		bets = lumpyBets
	}
	var total float64
	for _, b := range bets {
		product := 1.0
		for _, value := range s.values {
			product *= 1 + b.stake*math.Tanh(b.scale*side*(value-point))
		}
		total += product
	}
	return total / float64(len(bets))
}

// boundary finds, by halving, where the odds fall to passOdds between two points.
func boundary(rejected, kept float64, odds func(point float64) float64) float64 {
	for range 50 {
		if middle := (rejected + kept) / 2; odds(middle) >= passOdds {
			rejected = middle
		} else {
			kept = middle
		}
	}
	return rejected
}

// hodgesLehmann is the median of the means of all pairs of values.
func hodgesLehmann(values []float64) float64 {
	means := make([]float64, 0, len(values)*(len(values)+1)/2)
	for i, a := range values {
		for _, b := range values[i:] {
			means = append(means, (a+b)/2)
		}
	}
	return stats.Median(means)
}
