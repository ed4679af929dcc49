package vault

import (
	"bytes"
	"compress/flate"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func newVault(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	must(t, Create(t.Context(), dir, Small, false))
	return dir
}

func TestStandardSpansItsRanges(t *testing.T) {
	tree := Standard.After(0)
	for class, want := range []int{1880, 100, 20} {
		var sizes []int64
		for _, f := range tree.Files {
			if r := standardRanges[class]; r.min <= f.Size() && f.Size() <= r.max {
				sizes = append(sizes, f.Size())
			}
		}
		if got := (sizeRange{slices.Min(sizes), slices.Max(sizes)}); len(sizes) != want || got != standardRanges[class] {
			t.Errorf("class %d has %d files over %v", class, len(sizes), got)
		}
	}
	deepest := 0
	for folder := range tree.Folders {
		deepest = max(deepest, strings.Count(folder, "/")+1)
	}
	if len(tree.Files) != 2000 || len(tree.Folders) != 775 || deepest != 6 || tree.Bytes()/mib/100 != 13 {
		t.Errorf("%d files, %d folders, %d levels, %d bytes", len(tree.Files), len(tree.Folders), deepest, tree.Bytes())
	}
}

func TestPublishedMatchesThePublishedVault(t *testing.T) {
	tree := Published.After(0)
	if got := tree.Bytes(); got != 454_628_994 {
		t.Errorf("%d bytes", got)
	}
	data, _ := io.ReadAll(tree.Files[Published.layout().spare(notes, medium, 0)].Open())
	if len(data) < 500*kib || len(bytes.Trim(data, "0")) != 0 {
		t.Error(`a file is not all "0"`)
	}
	final, sized := Published.After(CaseCount), 0
	for _, f := range final.Files {
		if f.edited {
			sized++
		}
	}
	if len(final.Files) != 1775 || sized != 8 {
		t.Errorf("the standard's rule sizes %d of %d files", sized, len(final.Files))
	}
}

// Figures of different releases compare only while these stay as they are.
func TestVaultsNeverChange(t *testing.T) {
	for want, p := range map[string]Profile{"64d5b3a7529773cb": Standard, "0c5368a31f12288a": Published, "31899a82de1a32fd": Small} {
		sum := sha256.New()
		for _, tree := range []Tree{p.After(0), p.After(CaseCount)} {
			for _, name := range slices.Sorted(maps.Keys(tree.Files)) {
				fmt.Fprintln(sum, name, tree.Files[name].Size())
				_, _ = io.CopyN(sum, tree.Files[name].Open(), 2*kib)
			}
		}
		if got := fmt.Sprintf("%.8x", sum.Sum(nil)); got != want {
			t.Errorf("%s has digest %s, want %s", p.Name, got, want)
		}
	}
}

func TestCreationsAreIdenticalAndIncompressible(t *testing.T) {
	a, b := newVault(t), newVault(t)
	var packed bytes.Buffer
	packer, _ := flate.NewWriter(&packed, flate.BestSpeed)
	for name := range Small.After(0).Files {
		first, err1 := os.ReadFile(filepath.Join(a, name))
		second, err2 := os.ReadFile(filepath.Join(b, name))
		_, err3 := packer.Write(first)
		must(t, err1, err2, err3)
		if !bytes.Equal(first, second) {
			t.Errorf("%s differs", name)
		}
	}
	must(t, packer.Close())
	if int64(packed.Len()) < Small.After(0).Bytes() {
		t.Errorf("compressed to %d bytes", packed.Len())
	}
}

func TestCreateSparesOthersNotes(t *testing.T) {
	dir := t.TempDir()
	diary, settings := filepath.Join(dir, "diary.md"), filepath.Join(dir, ".obsidian")
	must(t, os.WriteFile(diary, []byte("mine"), 0o644), os.Mkdir(settings, 0o755))
	if err := Create(t.Context(), dir, Small, false); err == nil || !strings.Contains(err.Error(), "-force") {
		t.Fatalf("got %v", err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Fatalf("the refusal left %v", entries)
	}
	must(t, Create(t.Context(), dir, Small, true), Create(t.Context(), dir, Small, false))
	if Disk(dir).has("diary.md") || !Disk(dir).has(".obsidian") {
		t.Error("-force should clear all but dot entries")
	}
}

func TestCreateSparesANoteAddedToOurVault(t *testing.T) {
	dir := newVault(t)
	for _, c := range Small.Cases() {
		must(t, c.Run(t.Context(), Disk(dir)), CheckClearable(dir))
	}
	must(t, os.WriteFile(filepath.Join(dir, notes, "diary.md"), []byte("mine"), 0o644))
	if err := Create(t.Context(), dir, Small, false); err == nil || !strings.Contains(err.Error(), "Notes/diary.md") || !Disk(dir).has("Notes/diary.md") {
		t.Errorf("got %v", err)
	}
}

func TestEachCaseLeavesWhatTheModelExpects(t *testing.T) {
	dir := newVault(t)
	for i, c := range Small.Cases() {
		must(t, CheckReady(dir, Small, i+1), c.Run(t.Context(), Disk(dir)))
		now, err1 := Small.After(i+1).Validate(t.Context(), dir)
		stale, err2 := Small.After(i).Validate(t.Context(), dir)
		must(t, err1, err2)
		if len(now) != 0 || len(stale) == 0 {
			t.Errorf("case %d: %v against its own state, %d against the one before", i+1, now, len(stale))
		}
		if CheckReady(dir, Small, i+1) == nil {
			t.Errorf("case %d can be applied twice", i+1)
		}
	}
}

func TestNoCaseDeletesAStrangersNote(t *testing.T) {
	dir := newVault(t)
	must(t, os.WriteFile(filepath.Join(dir, archive, "tax.md"), nil, 0o644))
	if err := CheckReady(dir, Small, 7); err == nil || !strings.Contains(err.Error(), "tax.md") {
		t.Errorf("got %v", err)
	}
}

type editorFunc func(Op) error

func (f editorFunc) Apply(_ context.Context, op Op) error { return f(op) }

func TestGroupsRunTogetherAndStepsInTurn(t *testing.T) {
	meeting, broken := make(chan bool), errors.New("broken")
	editor := editorFunc(func(op Op) error {
		if op.Path == "c" {
			return broken
		}
		select {
		case meeting <- true:
		case <-meeting:
		case <-time.After(5 * time.Second):
			return errors.New("ran alone")
		}
		return nil
	})
	var mu sync.Mutex
	var results []error
	c := Case{Steps: []Step{{{Path: "a"}, {Path: "b"}}, {{Path: "c"}}, {{Path: "d"}}}}
	err := c.Notify(func(r OpResult) {
		mu.Lock()
		defer mu.Unlock()
		results = append(results, r.Err)
	}).Run(t.Context(), editor)
	if !errors.Is(err, broken) || !slices.Equal(results, []error{nil, nil, broken}) {
		t.Errorf("got %v after %v", err, results)
	}
}

func TestValidatorFindsDamage(t *testing.T) {
	l := Small.layout()
	note, other, big := l.spare(notes, small, 0), l.spare(notes, small, 1), l.spare(attachments, large, 0)
	flip := func() error {
		data, err := os.ReadFile(big)
		data[chunk+5] ^= 1
		return errors.Join(err, os.WriteFile(big, data, 0o644))
	}
	for _, test := range []struct {
		name   string
		damage func() error
		want   string
		count  Count
	}{
		{"flipped byte", flip, fmt.Sprint("first at byte ", chunk+5), Count{1, 0}},
		{"swap", func() error {
			return errors.Join(os.Rename(note, "x"), os.Rename(other, note), os.Rename("x", other))
		}, "wrong size", Count{2, 0}},
		{"truncation", func() error { return os.Truncate(big, 9) }, "9 bytes, expected", Count{1, 0}},
		{"extra file", func() error { return os.WriteFile("x.md", nil, 0o644) }, "extra file", Count{1, 1}},
		{"missing file", func() error { return os.Remove(note) }, "missing file", Count{1, 1}},
		{"extra folder", func() error { return os.Mkdir("x", 0o755) }, "extra folder", Count{1, 1}},
		{"missing folder", func() error { return os.RemoveAll(drafts) }, "missing folder", Count{3, 3}},
		{"symlink", func() error {
			kept, _ := filepath.Abs(".kept")
			return errors.Join(os.Rename(note, kept), os.Symlink(kept, note))
		}, "symlink", Count{1, 1}},
		{"dot entries", func() error { return os.MkdirAll(notes+"/.trash/x", 0o755) }, "", Count{}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Chdir(newVault(t))
			must(t, test.damage())
			problems, err := l.tree.Validate(t.Context(), ".")
			must(t, err)
			if CountOf(problems) != test.count || !strings.Contains(fmt.Sprint(problems), test.want) {
				t.Errorf("got %v: %v", CountOf(problems), problems)
			}
		})
	}
}

func TestStandardRuleSeesEditedFilesAndEmptyFolders(t *testing.T) {
	dir := t.TempDir()
	tree := Small.After(CaseCount)
	must(t, tree.Write(t.Context(), dir), os.Truncate(filepath.Join(dir, notes, "idea.md"), 1), os.Remove(filepath.Join(dir, "Someday")))
	problems, err := tree.Validate(t.Context(), dir)
	must(t, err)
	if CountOf(problems) != (Count{2, 2}) {
		t.Errorf("got %v", problems)
	}
}
