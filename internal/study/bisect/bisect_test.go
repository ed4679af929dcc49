package bisect

import (
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/compare"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/source/git"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/stats/paired"
)

// randomLine has a first bad commit, and between its ends that share of commits that say nothing.
func randomLine(random *rand.Rand, mute float64) (line []Outcome, culprit int) {
	line = make([]Outcome, 2+random.IntN(70))
	culprit = 1 + random.IntN(len(line)-1)
	for i := range line {
		switch {
		case i > 0 && i < len(line)-1 && random.Float64() < mute:
			line[i] = []Outcome{Inconclusive, Unbuildable}[random.IntN(2)]
		case i < culprit:
			line[i] = Good
		default:
			line[i] = Bad
		}
	}
	return line, culprit
}

func finding(verdict paired.Verdict, ratio float64) *compare.Finding {
	return &compare.Finding{Verdict: verdict, Estimate: paired.Estimate{Change: stats.Change{Ratio: ratio, Low: ratio - 0.02, High: ratio + 0.02}}, BlocksNeeded: 33}
}

func planOf(commits int) Plan {
	plan := Plan{}
	for i := range commits {
		plan.Commits = append(plan.Commits, git.Commit{Hash: fmt.Sprint("c", i)})
	}
	return plan
}

func TestSearchFindsTheNarrowestRange(t *testing.T) {
	findings := map[Outcome]*compare.Finding{
		Good: finding(paired.Passed, 1), Bad: finding(paired.Regressed, 1.2), Inconclusive: finding(paired.Inconclusive, 1.04),
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		mute := []float64{0, 0.1, 0.5, 1}[random.IntN(4)]
		line, culprit := randomLine(random, mute)
		good, bad := culprit-1, culprit
		for line[good] != Good {
			good--
		}
		for line[bad] != Bad {
			bad++
		}
		plan, tested := planOf(len(line)), map[int]bool{0: true}
		got, err := plan.Run(func(s *Step) error {
			if tested[s.Commit] {
				t.Fatalf("commit %d of %v is tested again", s.Commit, line)
			}
			tested[s.Commit], s.Finding = true, findings[line[s.Commit]]
			return nil
		}, func(Step) {})
		want, steps := plan.Commits[good+1:bad+1], len(tested)-2
		if !slices.Equal(got.Suspects, want) || err != nil || mute == 0 && steps > bits.Len(uint(len(line)-2)) {
			t.Fatalf("%v gives %v, %v in %d steps; want %v", line, got.Suspects, err, steps, want)
		}
	}
}

func TestAnErrorIsNoOutcome(t *testing.T) {
	interrupted := errors.New("interrupted")
	got, err := planOf(9).Run(func(s *Step) error {
		s.Finding = finding(paired.Regressed, 2)
		return map[int]error{4: interrupted}[s.Commit]
	}, func(Step) {})
	if len(got.Steps) != 1 || got.Suspects != nil || !errors.Is(err, interrupted) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTheBaselineIsNotArgon(t *testing.T) {
	for engine, want := range map[string]bool{bundle.Baseline: true, bundle.Argon: false} {
		result, err := planOf(2).Run(func(s *Step) error { s.Engine, s.Finding = engine, finding(paired.Regressed, 2); return nil }, func(Step) {})
		if top := page.Text(result.Document().Lead[:1]); err != nil || strings.Contains(top, "not Argon") != want {
			t.Errorf("a search of %s gives %v, and begins: %s", engine, err, top)
		}
	}
}

func TestConclusions(t *testing.T) {
	same, unsure := finding(paired.Passed, 1), finding(paired.Inconclusive, 1.04)
	slow, slower, nearly := finding(paired.Regressed, 1.06), finding(paired.Regressed, 2), finding(paired.Passed, 1.048)
	type line = []*compare.Finding // of the commits after the good one
	for name, c := range map[string]struct {
		line        line
		code, steps int
		says        string
	}{
		"one commit":         {line{same, slow, slow}, 0, 3, "first slow commit is c2"},
		"neighbours":         {line{slow}, 0, 1, "first slow commit is c1"},
		"past a broken one":  {line{same, nil, same, slow}, 0, 4, "first slow commit is c4"},
		"beside a broken":    {line{same, nil, slow}, 4, 3, "one of these 2"},
		"inconclusive":       {line{unsure, unsure, slow}, 4, 3, "one of these 3"},
		"a pass by a little": {line{same, nearly, slow}, 4, 3, "one of these 2"},
		"two slowdowns":      {line{slow, slower}, 0, 2, "only part of the slowdown"},
		// c1 brings 5%, which c2 passes with and c3 fails with by chance. c3 is not to blame.
		"a small one, then a large": {line{nearly, nearly, slow, slower}, 4, 4, "one of these 3"},
		"no regression":             {line{slow, same}, 1, 1, "no regression"},
		"not confirmed":             {line{slow, unsure}, 4, 1, "-blocks 33"},
	} {
		plan := planOf(len(c.line) + 1)
		result, err := plan.Run(func(s *Step) error { s.Finding = c.line[s.Commit-1]; return nil }, func(Step) {})
		text := page.Text(result.Document().Lead)
		if err != nil || !result.Whole() || result.ExitCode() != c.code || len(result.Steps) != c.steps || !strings.Contains(text, c.says) {
			t.Errorf("%s: %v, exit code %d after %d steps:\n%s", name, err, result.ExitCode(), len(result.Steps), text)
		}
	}
}

func TestASequentialStepRulesOutTheSlowdownThatIsSought(t *testing.T) {
	for slowdown, want := range map[float64]float64{1.06: 5, 1.0999: 7.5, 2: 10} {
		plan := planOf(3)
		plan.Config.RegressPercent, plan.Config.PassPercent = 5, 10
		result, err := plan.Run(func(s *Step) error {
			// Such a step stops as soon as its interval ends below its limit.
			if s.Finding = finding(paired.Passed, 1+s.PassPercent/100-0.0201); s.Commit == 2 {
				s.Finding = finding(paired.Regressed, slowdown)
			}
			return nil
		}, func(Step) {})
		if err != nil || len(result.Suspects) != 1 || result.Steps[0].PassPercent != 10 || result.Steps[1].PassPercent != want {
			t.Errorf("a ratio of %v gives %v, %+v", slowdown, err, result.Steps)
		}
	}
}

func TestMergeBasesSkipsAndCounts(t *testing.T) {
	same, slow := finding(paired.Passed, 1), finding(paired.Regressed, 2)
	count := func(verdict paired.Verdict, n int64) *compare.Finding {
		ratio := float64(n) / 1000
		return &compare.Finding{
			Pair: compare.Pair{Count: bundle.Keys}, Estimate: paired.Estimate{Change: stats.Change{Ratio: ratio, Low: ratio, High: ratio}},
			Verdict: verdict, BaseCount: 1000, SubjectCount: n,
		}
	}
	type line = []*compare.Finding // of the commits after the good one
	for name, c := range map[string]struct {
		line      line
		mergeBase bool
		skip      []int
		code      int
		tested    []int
		says      string
	}{
		"good merge base":     {line{same, same, slow, slow}, true, nil, 0, []int{4, 1, 2, 3}, "first slow commit is c3"},
		"bad merge base":      {line{slow, slow, slow}, true, nil, 1, []int{3, 1}, "merge base is already slow"},
		"broken merge base":   {line{nil, slow, slow}, true, nil, 4, []int{3, 1, 2}, "The first is the merge base"},
		"skipped far away":    {line{nil, same, slow}, false, []int{1}, 0, []int{3, 2}, "first slow commit is c3"},
		"the culprit skipped": {line{same, slow, slow}, false, []int{2}, 4, []int{3, 1}, "one of these 2"},
		"a count": {
			line{count(paired.Passed, 1000), count(paired.Regressed, 1500), count(paired.Regressed, 1501)},
			false, nil, 0,
			[]int{3, 1, 2},
			"by 500 (from 1,000 to 1,500)",
		},
		"no count": {line{count(paired.NoVerdict, 0)}, false, nil, 4, []int{1}, "could not be taken"},
	} {
		plan, tested := planOf(len(c.line)+1), []int{}
		plan.MergeBase, plan.Skip = c.mergeBase, c.skip
		result, err := plan.Run(func(s *Step) error {
			s.Finding, tested = c.line[s.Commit-1], append(tested, s.Commit)
			return nil
		}, func(Step) {})
		text := strings.Join(strings.Fields(page.Text(result.Document().Lead)), " ")
		if err != nil || !result.Whole() || result.ExitCode() != c.code || !slices.Equal(tested, c.tested) ||
			!strings.Contains(text, c.says) || strings.Contains(text, "only part") {
			t.Errorf("%s: %v, exit code %d after %v:\n%s", name, err, result.ExitCode(), tested, text)
		}
	}
}

func TestEachMeasuredStepLinksToItsReport(t *testing.T) {
	r := Result{
		Plan:  Plan{Commits: make([]git.Commit, 3)},
		Steps: []Step{{Commit: 2, Finding: new(compare.Finding), Bundle: "steps/c"}, {Commit: 1, Outcome: Unbuildable}},
	}
	links := r.table().Links
	if len(links) != 1 || links[page.Position{Row: 0, Column: 5}].Path != "steps/c/report.html" {
		t.Errorf("got %v", links)
	}
}
