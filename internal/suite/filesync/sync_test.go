package filesync

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/page/html"
	"github.com/argonbench/argonbench/internal/suite/filesync/hazard"
	"github.com/argonbench/argonbench/internal/suite/filesync/tool"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
	"github.com/argonbench/argonbench/internal/sys/prompt"
)

// mirror is a stand-in for a tool: it copies the original to the shared folder
// and that to the replica, and then runs a script in the vault that it synced.
func mirror(name, then string) tool.Definition {
	script := `if [ $1 = original ]; then from=$2 to=$3; else from=$3 to=$2; fi; rm -rf "$to"/*; cp -R "$from"/. "$to"; cd "$2"; ` + then
	return tool.Definition{Name: name, Version: []string{"echo", "1.0"}, Sync: []string{"sh", "-c", script, "sh", "{side}", "{vault}", "{hub}"}}
}

func small(tools ...tool.Definition) Config {
	return Config{Tools: tools, Profile: "small", Repeat: 1, TimeoutSeconds: 60, Remote: BuiltIn}
}

func wantInReport(t *testing.T, r *Result, texts ...string) {
	t.Helper()
	if problems := r.Check(); len(problems) > 0 {
		t.Fatal(problems)
	}
	document := r.Document()
	rendered, err := html.Render(document)
	must(t, err)
	shown, err := html.Tables(rendered)
	must(t, err)
	figures := page.FigureTables(slices.Concat(document.Lead, document.Body))
	for _, tables := range [][]page.Table{shown, page.MarkdownTables(document.Markdown())} {
		if problems, lacking := page.CompareShown(tables, nil, figures); problems != nil || lacking != nil {
			t.Error("the reports would not verify:", problems, lacking)
		}
	}
	report := string(document.Markdown())
	for _, text := range texts {
		if !strings.Contains(report, text) {
			t.Errorf("no %q in\n%s", text, report)
		}
	}
}

func TestFiguresFollowTheStandard(t *testing.T) {
	round := Round{StartupMS: []float64{1, 2, 3, 4, 15}}
	for n, ms := range []float64{500, 9, 1, 8, 2, 7, 3, 6, 4, 5, 100} {
		round.Steps = append(round.Steps, Step{Case: n, Side: vault.Original, MS: ms}, Step{Case: n, Side: vault.Replica, MS: 2 * ms})
	}
	round.Problems = map[vault.Side][]vault.Problem{vault.Original: {{}}, vault.Replica: {{}, {StrictOnly: true}}}
	want := Figures{5, 500, 1000, Spread{1, 5.5, 100}, Spread{2, 11, 200}, vault.Count{Strict: 3, Standard: 2}}
	if got := round.figures(); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestDamageIsAResult(t *testing.T) {
	t.Parallel()
	r := measure(t, small(
		mirror("corrupting", `[ $1 = original ] || for f in Attachments/document-*; do printf '<|' 1<> $f; done`),
		mirror("deleting", `rm -rf Archive Projects`),
	), nil, "")
	wantInReport(t, r,
		"| Errors, strict | 1 | 12 |", "| Errors, by the standard's validator | 0 | 12 |",
		"The first showed in the replica after its first sync: wrong content", "| wrong content | first at byte 0 | no |",
		"Case 6 could not be applied whole", "Incomplete signature", "The vault is the small profile",
	)
	if notice, _ := r.Document().Lead[1].(page.Notice); notice.Tone != page.Bad || !strings.HasPrefix(notice.Title, "corrupting") {
		t.Errorf("the report opens with %+v", notice)
	}
}

func TestStrayFilesAreListedAsTextAndWithoutSecrets(t *testing.T) {
	t.Setenv("ACCOUNT", "hunter2")
	tool := mirror("littering", `touch "$ACCOUNT" ' a|b\' '<i>*_x_*&amp;' "$(printf 'two\nlines\t\033')"`)
	tool.PassEnv = []string{"ACCOUNT"}
	r := measure(t, small(tool), nil, "")
	wantInReport(t, r, "| Errors, strict | 8 |")
	if text, _ := json.Marshal(r); strings.Contains(string(text), "hunter2") {
		t.Error("the result holds the secret")
	}
}

func TestWhatAnInterruptedRunLeftIsNotTheToolsFault(t *testing.T) {
	t.Parallel()
	c := small(mirror("mirror", ""))
	c.Hazards = true
	run, s := seeded(t, c, nil, "")
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	must(t, os.RemoveAll(run.Work("vaults", "seed"))) // as in any round but the first
	if _, err := cellsOf(s)[0].Measure(interrupted); err == nil {
		t.Fatal("the round was not interrupted")
	}
	r := finish(t, run, s, func() { must(t, os.MkdirAll(run.Work("vaults", "pair", "original", "left over"), 0o755)) })
	wantInReport(t, r, "| Errors, strict | 0 |", "| a file cut to empty | passed |")
}

func TestALaterRoundWaitsForAStrangersNoteToBeMoved(t *testing.T) {
	t.Parallel()
	c, replica := Config{Plugin: guided, Profile: "small", Repeat: 2, TimeoutSeconds: 60, Remote: PluginsOwn}, t.TempDir()
	input := "name\n1\n1\n\n" + strings.Repeat("1 s\n", stepCount) + "\n\n"
	_, s := seeded(t, c, map[string]string{"original": t.TempDir(), "replica": replica, "startup": "1,2,3,4,5"}, input)
	_, err := cellsOf(s)[0].Measure(t.Context())
	must(t, err)
	must(t, os.WriteFile(replica+"/diary.md", nil, 0o644))
	_, err = cellsOf(s)[1].Measure(t.Context())
	if _, gone := os.Stat(replica + "/diary.md"); gone != nil || !errors.Is(err, prompt.ErrNoAnswer) {
		t.Errorf("got %v, %v", err, gone)
	}
}

func TestGuidedFiguresAreMarkedAsEntered(t *testing.T) {
	t.Parallel()
	c := Config{Plugin: guided, Profile: "small", Repeat: 1, TimeoutSeconds: 60, Remote: PluginsOwn, Backend: "S3"}
	input := "Button <Sync>\n0.7\n1.12.7\nEncryption is on.\n10\n20\nsoon\n30 ms\n40\n0.05 s\n9.43 min\n\n5.87 min\n" + strings.Repeat("1.44 s\n", 20)
	r := measure(t, c, map[string]string{"original": t.TempDir(), "replica": t.TempDir(), "geekbench": "2450"}, input)
	wantInReport(t, r,
		"| Startup, mean of five | 30.0 ms, entered |", "| Upload | 9.43 min, entered |", "| Download | 5.87 min, entered |",
		"| Daily, replica: median | 1.44 s, entered |", "Button &lt;Sync>: Encryption is on.", "| Backend | S3 |",
		"Not given: Service, Ping, Upload speed, Download speed.", "| replica | Someday | missing folder |",
	)
}

func TestCheckFindsEveryChangedFigure(t *testing.T) {
	t.Parallel()
	c := small(mirror("mirror", "rmdir Someday; true"))
	c.Repeat, c.Hazards = 2, true
	honest := measure(t, c, map[string]string{"geekbench": "2450"}, "")
	wantInReport(t, honest, "median of 2 rounds", "mirror, round 2", "| the original does nothing, the replica edits a note | lost data |", "| a sync with no change | not tested |")
	text, err := json.Marshal(honest)
	must(t, err)
	for name, tamper := range map[string]func(r *Result, tool *ToolResult, round *Round){
		"upload":         func(_ *Result, _ *ToolResult, round *Round) { round.Figures.UploadMS /= 2 },
		"daily median":   func(_ *Result, _ *ToolResult, round *Round) { round.Figures.DailyReplica.Median /= 2 },
		"a daily sample": func(_ *Result, _ *ToolResult, round *Round) { round.Steps[8].MS = 1e6 },
		"a start":        func(_ *Result, _ *ToolResult, round *Round) { round.StartupMS[0]++ },
		"error count":    func(_ *Result, _ *ToolResult, round *Round) { round.Figures.Errors = vault.Count{} },
		"errors and list": func(_ *Result, _ *ToolResult, round *Round) {
			round.Figures.Errors, round.Problems = vault.Count{}, nil
		},
		"the original's errors": func(_ *Result, _ *ToolResult, round *Round) {
			delete(round.Problems, vault.Original)
			round.Figures = round.figures()
		},
		"starts that overflow": func(_ *Result, _ *ToolResult, round *Round) { round.StartupMS[0], round.StartupMS[1] = 1e308, 1e308 },
		"a hazard's title":     func(_ *Result, tool *ToolResult, _ *Round) { tool.Hazards[1].Title = tool.Hazards[0].Title },
		"no ping":              func(r *Result, _ *ToolResult, _ *Round) { r.Conditions.Ping = nil },
		"a lost step":          func(_ *Result, _ *ToolResult, round *Round) { round.Steps = round.Steps[2:] },
		"order":                func(_ *Result, _ *ToolResult, round *Round) { round.Steps[2].Side = vault.Replica },
		"a lost round":         func(_ *Result, tool *ToolResult, _ *Round) { tool.Rounds = tool.Rounds[:1] },
		"a lost hazard":        func(_ *Result, tool *ToolResult, _ *Round) { tool.Hazards = tool.Hazards[1:] },
		"an outcome":           func(_ *Result, tool *ToolResult, _ *Round) { tool.Hazards[2].Outcome = hazard.Passed },
		"deviations":           func(_ *Result, tool *ToolResult, _ *Round) { tool.AllDeviations = nil },
		"gaps":                 func(_ *Result, tool *ToolResult, _ *Round) { tool.Signature.Missing = nil },
		"hash":                 func(_ *Result, tool *ToolResult, _ *Round) { tool.SHA256 = "0" },
		"ping":                 func(r *Result, _ *ToolResult, _ *Round) { r.Conditions.Ping.MeanMS *= 2 },
		"no ping samples":      func(r *Result, _ *ToolResult, _ *Round) { r.Conditions.Ping.SamplesMS = nil },
		"speed":                func(r *Result, _ *ToolResult, _ *Round) { r.Conditions.Speed.UploadMiBs *= 2 },
		"profile":              func(r *Result, _ *ToolResult, _ *Round) { r.Config.Profile = "standard" },
		"no tools":             func(r *Result, _ *ToolResult, _ *Round) { r.Tools = nil },
		"nothing":              func(r *Result, _ *ToolResult, _ *Round) { *r = Result{} },
	} {
		var r Result
		must(t, json.Unmarshal(text, &r))
		if problems := r.Check(); len(problems) > 0 {
			t.Fatal("JSON changed the result:", problems)
		}
		if tamper(&r, &r.Tools[0], &r.Tools[0].Rounds[1]); len(r.Check()) == 0 {
			t.Errorf("a change of %s went unnoticed", name)
		}
	}
}
