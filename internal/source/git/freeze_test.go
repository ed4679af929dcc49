package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/argonbench/argonbench/archive"
)

// An interrupter runs a function at the nth time that Freeze checks its context,
// which it does for each directory and each read.
type interrupter struct {
	context.Context
	n   int
	run func()
}

func (i *interrupter) Err() error {
	if i.n--; i.n == 0 {
		i.run()
	}
	return i.Context.Err()
}

// Whenever an edit lands, the result is the tree before it, the tree after it,
// or a refusal. In the middle of the copy it is a refusal.
func TestEditDuringTheCopyIsRefused(t *testing.T) {
	for name, edit := range map[string]string{
		"changed":       `echo APP.GO >app.go; echo LIB/DEEP/B.GO >lib/deep/b.go`,
		"grown":         `put lib/deep/b.go`,
		"added":         `put a z`,
		"removed":       `rm app.go lib/deep/b.go`,
		"made a FIFO":   `rm lib/deep/b.go; mkfifo lib/deep/b.go`,
		"index changed": `git rm -q --cached NOTES`,
		"HEAD moved":    `git update-ref HEAD HEAD^`,
	} {
		t.Run(name, func(t *testing.T) {
			counter := &interrupter{Context: t.Context()}
			before, after := must(freeze(counter, prepare(t, ""), "")), must(freeze(t.Context(), prepare(t, edit), ""))
			checks := -counter.n
			for n := checks / 2 % 4; n <= checks; n += 4 {
				dir, store := t.TempDir(), archive.Store{Dir: t.TempDir()}
				must(0, os.CopyFS(dir, os.DirFS(template)))
				got, err := open(t, dir).Freeze(&interrupter{t.Context(), n, func() { must(shell(dir, edit)) }}, "", store)
				if err == nil && n != checks/2 && (reflect.DeepEqual(got, before) || reflect.DeepEqual(got, after)) {
					continue
				}
				wantError(t, err, "changed while the checkout was being frozen")
				if left := must(os.ReadDir(store.Dir)); len(left) > 0 {
					t.Errorf("at check %d of %d: left %v", n, checks, left)
				}
			}
		})
	}
}

// A second write to a mapped page moves no timestamp, like one in the same tick.
func TestEditThatLeavesNoTimestampIsRefused(t *testing.T) {
	dir := prepare(t, "")
	file := must(os.OpenFile(dir+"/.gitignore", os.O_RDWR, 0))
	defer file.Close()
	page := must(syscall.Mmap(int(file.Fd()), 0, 3, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED))
	defer func() { must(0, syscall.Munmap(page)) }()
	page[2] = 'o'
	counter := &interrupter{Context: t.Context()}
	must(freeze(counter, dir, ""))
	_, err := freeze(&interrupter{t.Context(), -counter.n / 2, func() { page[2] = 'x' }}, dir, "")
	wantError(t, err, `".gitignore" changed while`)
}

func TestFreezeStopsWithItsContext(t *testing.T) {
	dir := prepare(t, "")
	for _, ref := range []string{"", "HEAD"} {
		ctx, cancel := context.WithCancel(t.Context())
		if _, err := freeze(&interrupter{ctx, 8, cancel}, dir, ref); !errors.Is(err, context.Canceled) {
			t.Errorf("ref %q: got %v", ref, err)
		}
	}
}

func TestFreezeWritesNothingToTheCheckout(t *testing.T) {
	dir := prepare(t, "git gc; put app.go new")
	state := func() (all []string) {
		must(0, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
			all = append(all, fmt.Sprint(path, info.ModTime()))
			return err
		}))
		return all
	}
	before := state()
	must(freeze(t.Context(), dir, ""))
	must(freeze(t.Context(), dir, "HEAD^"))
	if after := state(); !reflect.DeepEqual(before, after) {
		t.Errorf("%q became %q", before, after)
	}
}

func TestResultsInsideTheCheckoutAreLeftOut(t *testing.T) {
	dir := prepare(t, "put runs/1/kept; save; put runs/1/logs/run.log; ln -s repo/runs ../link")
	results := dir + "/../link/1"
	got := must(open(t, dir).Freeze(t.Context(), "", archive.Store{Dir: results + "/sources"}, results))
	if got.Dirty || got.Address != must(freeze(t.Context(), dir, "HEAD")).Address {
		t.Errorf("got %+v", got)
	}
}

func TestDirtyReasonsAreBounded(t *testing.T) {
	got := must(freeze(t.Context(), prepare(t, "rm NOTES; chmod +x app.go; touch $(seq -f x%g 50)"), "")).DirtyReasons
	text := strings.Join(got, "; ")
	if !strings.HasPrefix(text, "NOTES: deleted; app.go: mode changed; x1: untracked") || got[maxReasons] != "and 42 more" {
		t.Errorf("got %s", text)
	}
}

func TestOpenRepoFollowsLaterChanges(t *testing.T) {
	dir := prepare(t, "seq 300000 >big; save; git gc")
	r := open(t, dir)
	first := must(r.Freeze(t.Context(), "HEAD", archive.Store{}))
	must(shell(dir, "put x; save; git gc"))
	if again := must(r.Freeze(t.Context(), "HEAD^", archive.Store{})); again.Address != first.Address {
		t.Errorf("got %s, then %s", first.Address, again.Address)
	}
}

func TestGitStatusDuringTheCopyIsNoEdit(t *testing.T) {
	dir := prepare(t, "")
	if _, err := freeze(&interrupter{t.Context(), 10, func() { must(shell(dir, "git update-index --refresh")) }}, dir, ""); err != nil {
		t.Error(err)
	}
}

// Wherever it lands, `git gc` deletes the packs, loose objects and refs that are being read.
func TestGarbageCollectionDuringTheCopyChangesNothing(t *testing.T) {
	original := prepare(t, "seq 200000 >big; save; git gc; put app.go; save; put NOTES")
	for _, ref := range []string{"", "HEAD"} {
		counter := &interrupter{Context: t.Context()}
		want := must(freeze(counter, original, ref))
		for n := 1; n <= -counter.n; n += 1 + n/2 {
			dir := t.TempDir()
			must(0, os.CopyFS(dir, os.DirFS(original)))
			collect := func() { must(shell(dir, "git gc -q --prune=now")) }
			if got, err := freeze(&interrupter{t.Context(), n, collect}, dir, ref); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("ref %q, at check %d: got %s (%v), want %s", ref, n, got.Address, err, want.Address)
			}
		}
	}
}
