package filesync

import (
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

// evenRound is a round in which every sync takes the same time.
func evenRound(ms float64) Round {
	round := Round{StartupMS: []float64{1, 1, 1, 1, 1}}
	for n := range stepCount {
		round.Steps = append(round.Steps, Step{Case: n / 2, Side: vault.Sides[n%2], MS: ms})
	}
	round.Figures = round.figures()
	return round
}

func TestTheReportSaysWhichToolWon(t *testing.T) {
	took := func(name string, errors int, ms ...float64) ToolResult {
		rounds := each(ms, evenRound)
		rounds[0].Figures.Errors.Strict = errors
		return ToolResult{Identity: Identity{Name: name}, Rounds: rounds}
	}
	for want, tools := range map[string][]ToolResult{
		"b won on speed. b carried the whole vault 2.00 times as fast as a": {took("a", 0, 20), took("b", 0, 10)},
		"No tool won outright. a and b were too close":                      {took("a", 0, 20), took("b", 0, 21)},
		"No tool won outright. b and a were too close":                      {took("a", 0, 20, 20, 20), took("b", 0, 10, 10, 25)},
		"a won: no other tool kept the vaults right":                        {took("a", 0, 20), took("b", 1, 10)},
		"No tool won: each left the vaults wrong":                           {took("a", 2, 20), took("b", 1, 10)},
	} {
		notice := (&Result{Tools: tools}).conclusion().(page.Notice)
		if got := notice.Title + " " + notice.Text; !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
