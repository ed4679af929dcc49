package publish

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
)

func TestArgonLeadsAndWhatWasMeasuredAgainIsFolded(t *testing.T) {
	var entries []*entry
	add := func(name, suite, engine, source string, busy bool, flags ...string) {
		e := &entry{link: page.Link{Text: name, Path: name}}
		e.header = bundle.Header{BundleFormat: bundle.Format, Suite: suite, StartedAt: time.Unix(int64(len(entries)), 0)}
		e.header.Provenance.Engine = &bundle.Engine{Name: engine, Source: bundle.Source{SourceSHA256: source}}
		e.header.Provenance.Command, e.outline.Disturbed = flags, busy
		entries = append(entries, e)
	}
	add("old-release", "journey", bundle.Argon, "v1", true)
	add("new-release", "journey", bundle.Argon, "v2", false)
	add("recovery", "recovery", bundle.Argon, "v2", false)
	add("busy", "workflow", bundle.Baseline, "a", true, "-seed=1")
	add("large", "workflow", bundle.Baseline, "a", true, "-sizes=9")
	add("quiet", "workflow", bundle.Baseline, "b", false, "-seed=2")
	add("busy-again", "workflow", bundle.Baseline, "c", true)

	text := index(entries, page.Table{})
	got := strings.Join(regexp.MustCompile(`\[[a-z-]+\]|<details>|its host was busy`).FindAllString(text, -1), " ")
	if got != "[new-release] [old-release] [recovery] [busy-again] [quiet] [large] <details> [busy] [quiet] its host was busy" {
		t.Errorf("got %s in:\n%s", got, text)
	}
}

func TestAToolIsTheSameSoftwareAtOneVersionButArgonOnlyAsOneBinary(t *testing.T) {
	run := func(name, version, hash string, busy bool) *entry {
		e := new(entry)
		e.header.BundleFormat, e.outline.Disturbed = bundle.Format, busy
		e.header.Provenance.Programs = []bundle.Program{{Name: name, Version: version, SHA256: hash}, {Name: name + ": recipe", SHA256: hash}}
		return e
	}
	for _, c := range []struct {
		name, then, now string
		replaces        bool
	}{
		{"a-plugin", "1.0", "1.0", true}, {"a-plugin", "1.0", "1.1", false}, {"a-plugin", "", "", false}, {bundle.Argon, "2.0.1", "2.0.1", false},
	} {
		if why := run(c.name, c.now, "another build", false).replaces(run(c.name, c.then, "a build", true)); (why != "") != c.replaces {
			t.Errorf("%+v: the reason is %q", c, why)
		}
	}
}
