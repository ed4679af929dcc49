package audit

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/page/html"
	"github.com/argonbench/argonbench/internal/search"
)

func TestThePageLeadsWithWhatWasTriedAndWhatWasSilentlyWrong(t *testing.T) {
	t.Parallel()
	r := &Result{Config: Config{Options: search.Options{Seed: 3}}, Search: Search{
		Programs: 50, Steps: map[string]int{"import": 50}, Pairs: Coverage{36, 36}, Triples: Coverage{8, 216}, Random: 2,
	}}
	r.Provenance.Engine = new(bundle.Engine)
	for _, trial := range trials {
		r.Hazards, r.Behaviours = append(r.Hazards, trial.Hazard), append(r.Behaviours, Behaviour{ID: trial.ID, Score: right})
	}
	r.Behaviours[3].Score, r.Behaviours[3].Detail, r.Behaviours[3].Steps = silentlyWrong, "it is still there", opening
	if problems := r.Check(); len(problems) > 0 {
		t.Fatal(problems)
	}
	lead := string(page.Document{Lead: r.Document().Lead}.Markdown())
	for _, want := range []string{"36 of 36 pairs and 8 of 216 triples", "silently wrong in 1 of", trials[3].Title} {
		if !strings.Contains(lead, want) || strings.Contains(lead, trials[0].Title) {
			t.Errorf("want %q, and no trial that was right, in:\n%s", want, lead)
		}
	}
	r.Search.Triples.Tried = 100
	if len(r.Check()) == 0 {
		t.Error("it may claim more triples than it has programs")
	}
	if !testing.Short() {
		web, err := html.Render(r.Document())
		testkit.Must(t, err)
		dir := t.TempDir()
		testkit.Write(t, dir, bundle.HTMLFile, string(web))
		testkit.CheckLayout(t, filepath.Join(dir, bundle.HTMLFile), "agreed with the model")
	}
}
