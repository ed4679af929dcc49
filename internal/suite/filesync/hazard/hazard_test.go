package hazard

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/suite/filesync/tool"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

type files map[string]string

// A toy is a three-way sync through a map. With a flaw switched on, it shows
// that the hazard meant for that flaw catches it.
type toy struct {
	root   string
	flaw   string
	remote files
	last   map[vault.Side]files
	syncs  int
	stall  chan struct{}
}

func (p *toy) Dir(side vault.Side) string { return filepath.Join(p.root, string(side)) }

func (p *toy) Editor(side vault.Side) vault.Editor { return vault.Disk(p.Dir(side)) }

func (*toy) KeepsRunning() bool { return false }

func (p *toy) Stall(int64) (<-chan struct{}, func()) {
	p.stall = make(chan struct{})
	return p.stall, func() { p.stall = nil }
}

func (p *toy) Sync(ctx context.Context, side vault.Side) (int64, error) {
	p.syncs++
	dir := p.Dir(side)
	if p.stall != nil {
		close(p.stall)
		if p.flaw == "writes in place" {
			_ = os.WriteFile(dir+"/Notes/a.bin", []byte("half"), 0o644)
		}
		<-ctx.Done()
		return 0, &tool.Failure{Cause: context.Cause(ctx)}
	}
	local := files{}
	eachFile(dir, func(name string) {
		data, _ := os.ReadFile(name)
		local[name[len(dir)+1:]] = string(data)
	})
	p.push(side, local)
	if p.syncs > 2 && p.flaw == "gives up" {
		return 0, &tool.Failure{Cause: errors.New("exit status 1")}
	}
	tree := vault.NewTree()
	for name, content := range p.remote {
		tree.Put(name, vault.Text(content))
	}
	p.last[side] = maps.Clone(p.remote)
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o755), tree.Write(ctx, dir)); p.flaw != "sends all" {
		return 0, err
	}
	return tree.Bytes(), nil
}

func (p *toy) push(side vault.Side, local files) {
	for name, content := range local {
		was, known := p.last[side][name]
		theirs, there := p.remote[name]
		switch {
		case known && content == was, p.flaw == "compares sizes" && known && len(content) == len(was),
			p.flaw == "skips empty files" && content == "", p.flaw == "goes one way" && side == replica:
		case p.flaw == "folds folders" && strings.HasPrefix(name, "notes/"):
			p.remote["N"+name[1:]] = content // which is then deleted, as the old name
		case p.flaw == "mangles names":
			p.remote[strings.NewReplacer("%20", " ", nfd, nfc, "Plan", "plan").Replace(name)] = content
		case there && theirs != was && p.flaw != "overwrites" && p.flaw != "writes in place":
			p.remote[name+".conflict"] = content
		default:
			p.remote[name] = content
		}
	}
	for name := range p.last[side] {
		if _, kept := local[name]; !kept && p.flaw != "never deletes" {
			delete(p.remote, name)
		}
	}
}

func TestEachFlawIsCaughtByItsHazardsAlone(t *testing.T) {
	for flaw, want := range map[string]string{
		"none":              "",
		"compares sizes":    "same-size-edit: lost data, same-size-and-time-edit: lost data",
		"sends all":         "no-change: transferred content",
		"never deletes":     "deleted-note: lost data, case-rename: lost data, folder-case-rename: lost data",
		"skips empty files": "empty-then-filled: lost data, cut-to-empty: lost data",
		"mangles names":     "special-names: lost data, unicode-names: lost data, case-rename: lost data, conflict: lost data",
		"folds folders":     "folder-case-rename: lost data",
		"goes one way":      "replica-edit: lost data, conflict: lost data",
		"overwrites":        "conflict: lost data",
		"writes in place":   "conflict: lost data, kill: lost data",
	} {
		t.Run(flaw, func(t *testing.T) {
			t.Parallel()
			var got []string
			for _, h := range All {
				if r := try(t, h, flaw); r.Outcome != Passed {
					got = append(got, r.ID+": "+string(r.Outcome))
				}
			}
			if strings.Join(got, ", ") != want {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestAFailureThatLosesNothingIsLoud(t *testing.T) {
	for _, h := range All {
		if r := try(t, h, "gives up"); r.Outcome != FailedLoudly || !strings.HasSuffix(r.Detail, "exit status 1") {
			t.Errorf("got %+v", r)
		}
	}
}

func try(t *testing.T, h Hazard, flaw string) Result {
	t.Helper()
	p := &toy{root: t.TempDir(), flaw: flaw, remote: files{}, last: map[vault.Side]files{}}
	if err := errors.Join(os.Mkdir(p.Dir(original), 0o755), os.Mkdir(p.Dir(replica), 0o755)); err != nil {
		t.Fatal(err)
	}
	result, err := h.Try(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestMain(m *testing.M) {
	remoteTick = 0 // these tools have no remote with a clock
	m.Run()
}
