package filesync

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/suite/filesync/tool"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

func (r *Result) steps() []page.Block {
	blocks := []page.Block{page.Heading("Step by step"), page.Charts{
		Caption: "The time of the sync after each daily case. The tables below name the cases.",
		Charts:  each(vault.Sides, r.dailyChart),
	}}
	for _, t := range r.Tools {
		for i, round := range t.Rounds {
			blocks = append(blocks, page.Details{Title: "Every sync of " + t.label(i), Blocks: r.stepTable(t, round)})
		}
	}
	return blocks
}

func (r *Result) dailyChart(side vault.Side) page.Chart {
	return page.Lines{
		Title: "The " + string(side), XLabel: "daily case", YLabel: "seconds",
		Series: each(r.Tools, func(t ToolResult) page.Series {
			series := page.Series{Name: t.Name}
			for n := range vault.CaseCount {
				ms := stats.Median(each(t.Rounds, func(round Round) float64 { return round.daily(side)[n] }))
				series.Points = append(series.Points, page.Point{X: float64(n + 1), Y: ms / 1000})
			}
			return series
		}),
	}
}

func (r *Result) stepTable(t ToolResult, round Round) []page.Block {
	table := page.Table{Header: []string{"Step", "Vault", "Time", "Requests", "Sent", "Received", "Errors"}, Figures: true}
	cases := r.Config.profile().Cases()
	var notes page.List
	for _, s := range round.Steps {
		name := s.title()
		if s.Case > 0 {
			name = fmt.Sprintf("case %d: %s", s.Case, cases[s.Case-1].Name)
		}
		took := duration(s.MS)
		if t.Driver == byHand {
			took += enteredMark
		}
		table.Rows = append(table.Rows, slices.Concat([]string{name, string(s.Side), took}, s.Traffic.cells(), []string{page.Count(s.Errors.Strict)}))
		if s.EditError != "" {
			notes = append(notes, fmt.Sprintf("Case %d could not be applied whole to the damaged original: %s", s.Case, s.EditError))
		}
	}
	starts := "The five starts: " + strings.Join(each(round.StartupMS, duration), ", ") + "."
	return []page.Block{table, append(notes, starts)}
}

func (t *Traffic) cells() []string {
	const unknown = "–"
	if t == nil {
		return []string{unknown, unknown, unknown}
	}
	requests := unknown
	if len(t.Requests) > 0 {
		requests = page.Count(t.requestCount())
	}
	return []string{requests, page.Bytes(t.Uploaded), page.Bytes(t.Downloaded)}
}

func (r *Result) method() []page.Block {
	tree := r.Config.profile().After(0)
	method := page.List{
		fmt.Sprintf("The routine is the benchmark standard of Sync Engine. The vault is the %s profile: %s in %s, %s bytes.",
			r.Config.Profile, page.Plural(len(tree.Files), "file"), page.Plural(len(tree.Folders), "folder"), page.Count(tree.Bytes())),
		"The new vault, the original, is synced to an empty remote, and then an empty vault, the replica. " +
			"After each of ten small edits the original is synced, and then the replica. Each vault is validated after each of its syncs, outside the timing.",
		map[Driver]string{
			byCommand:  "A sync is timed from the start of its command to its exit. Startup is the mean of five runs of the tool's version command, which does not compare with a plugin's cold start.",
			byHost:     hostMethod,
			byObsidian: "A sync is timed inside Obsidian, and edits are made through the app. Figures marked entered were typed in by the person who ran this.",
			byHand:     "Edits are made on disk. Figures marked entered were typed in, or timed with key presses, by the person who ran this.",
		}[r.Tools[0].Driver],
	}
	if r.Conditions.Ping != nil {
		method = append(method, "Ping is the mean of the middle 16 of 20 HEAD requests. Speeds are those of one PUT and one GET of 50 MiB.")
	}
	if r.Config.Remote == BuiltIn {
		method = append(method, "For WebDAV, bytes sent and received are files' content alone.")
	}
	if slices.ContainsFunc(r.Tools, func(t ToolResult) bool { return t.Backend == tool.Hub }) {
		method = append(method, "A tool with its own protocol reaches its server through a relay, which counts all bytes on the wire and applies any latency and caps. "+
			"The ping and speeds in its signature are those of the built-in service on the same network. "+
			"Its server does work that WebDAV leaves to the client, so the two are unlike backends.")
	}
	blocks := []page.Block{page.Heading("Method"), method}
	for _, d := range r.Config.Tools {
		how := cmp.Or(commands(d), "by the recipe that is shipped for it")
		blocks = append(blocks, page.Details{Title: "How " + d.Name + " was run", Blocks: []page.Block{page.Command(how)}})
	}
	return blocks
}

func commands(d tool.Definition) string {
	var lines []string
	add := func(key string, words []string) {
		if len(words) > 0 {
			lines = append(lines, fmt.Sprintf("%-11s %s", key+":", strings.Join(each(words, quoteIfNeeded), " ")))
		}
	}
	if d.Command+d.Script != "" {
		add("started by", []string{d.Command + d.Script})
	}
	if len(d.Settings) > 0 {
		settings, _ := json.Marshal(d.Settings) // they were read from JSON
		lines = append(lines, "settings:   "+string(settings))
	}
	add("version", d.Version)
	add("hub", d.Hub)
	add("first sync", d.FirstSync)
	add("sync", d.Sync)
	add("also named", d.AlsoNamed)
	add("passed env", d.PassEnv)
	for _, name := range slices.Sorted(maps.Keys(d.Env)) {
		add("env", []string{name + "=" + d.Env[name]})
	}
	return strings.Join(lines, "\n")
}

func quoteIfNeeded(word string) string {
	if word == "" || strings.ContainsAny(word, " \t\n\"") {
		return strconv.Quote(word)
	}
	return word
}
