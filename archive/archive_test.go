package archive

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

type item struct {
	Entry
	content string
}

func file(path, content string) item {
	return item{Entry{Path: path, Size: int64(len(content))}, content}
}

func link(path, target string) item {
	return item{Entry{Path: path, Size: int64(len(target)), Symlink: true}, target}
}

func write(store Store, items ...item) (Contents, error) {
	w, err := store.Create()
	if err != nil {
		return Contents{}, err
	}
	for _, it := range items {
		_ = w.Add(it.Entry, strings.NewReader(it.content)) // Commit repeats the failure
	}
	return w.Commit()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

var sample = []item{
	file("a.txt", "hello\n"),
	file("a/b.txt", ""),
	{Entry{Path: "bin/run", Size: 4, Executable: true}, "true"},
	file("latin\xe9", "not UTF-8"),
	link("link", "a.txt"),
	file(strings.Repeat("long/", 60)+"name", strings.Repeat("many blocks ", 500_000)),
	file("résumé.txt", "x"),
}

func TestSourceHashFollowsThePublishedDefinition(t *testing.T) {
	const want = "4c94942877ed361e6174491d884b0b22144cf6e6d1d5d3e472a5027494ba92f5"
	if got := must(write(Store{}, sample[:2]...)).SourceSHA256; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// The pinned address also guards against a change in Go's tar writer.
func TestAddressDependsOnTheSourceAlone(t *testing.T) {
	const want = "e3883352670ea8949a6c8dd08776a0358ee0c0d938139e2bfe8d84c4681cf121"
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	defer syscall.Umask(syscall.Umask(0o077))
	for i, store := range []Store{{}, {t.TempDir()}, {t.TempDir()}} {
		runtime.GOMAXPROCS(3 - i)
		if got := must(write(store, sample...)).Address; got != want {
			t.Errorf("in %q: got %s, want %s", store.Dir, got, want)
		}
	}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	store := Store{t.TempDir()}
	written := must(write(store, sample...))
	if read := must(store.Inspect(t.Context(), written.Address)); !reflect.DeepEqual(read, written) {
		t.Errorf("read %v, wrote %v", read, written)
	}
	var decoded []File
	check(t, json.Unmarshal(must(json.Marshal(written.Manifest)), &decoded))
	if !reflect.DeepEqual(decoded, written.Manifest) {
		t.Errorf("JSON changed the manifest to %v", decoded)
	}
}

func TestWriterRefuses(t *testing.T) {
	for want, items := range map[string][]item{
		"must be sorted":      {file("b", ""), file("a", "")},
		"and distinct":        {file("a", ""), file("a", "")},
		"not a directory":     {link("a", "b"), file("a.txt", ""), file("a/b", "")},
		`"../a" is not`:       {file("../a", "")},
		`"/a" is not`:         {file("/a", "")},
		"control character":   {file("a\nb", "")},
		"limit of 4096 bytes": {file(strings.Repeat("a", maxPath+1), "")},
		"limit of 4 GiB":      {file("a", "x"), {Entry: Entry{Path: "b", Size: maxBytes}}},
		"target of symlink":   {link("a", "")},
		"not the 2 bytes":     {{Entry{Path: "a", Size: 2}, "x"}},
		"not the 1 bytes":     {{Entry{Path: "a", Size: 1}, "xy"}},
	} {
		store := Store{t.TempDir()}
		_, err := write(store, items...)
		wantError(t, err, want)
		if left := must(os.ReadDir(store.Dir)); len(left) > 0 {
			t.Errorf("%s: left %v", want, left)
		}
	}
}

func TestLimitsOfCountAndNames(t *testing.T) {
	wantError(t, (&tally{manifest: make([]File, maxFiles)}).admit(Entry{Path: "a"}), "limit of 500000 files")
	wantError(t, (&tally{nameBytes: maxNameBytes}).admit(Entry{Path: "a"}), "limit of 64 MiB")
}

func TestLongestEntryIsReadable(t *testing.T) {
	store, long := Store{t.TempDir()}, strings.Repeat("é", maxPath/2)
	_, err := store.Inspect(t.Context(), must(write(store, file("a", "x"), link(long, long))).Address)
	check(t, err)
}

func TestDiscardLeavesNothing(t *testing.T) {
	store := Store{t.TempDir()}
	w := must(store.Create())
	check(t, w.Add(Entry{Path: "a", Size: 1}, strings.NewReader("x")))
	w.Discard()
	if _, err := w.Commit(); err == nil || len(must(os.ReadDir(store.Dir))) > 0 {
		t.Errorf("Commit gave %v, and the store holds %v", err, must(os.ReadDir(store.Dir)))
	}
}

func TestReadingStopsWithItsContext(t *testing.T) {
	store := Store{t.TempDir()}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := store.Inspect(ctx, must(write(store, sample...)).Address); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestUnpackRestoresFilesAndModes(t *testing.T) {
	store, dir := Store{t.TempDir()}, filepath.Join(t.TempDir(), "new")
	items := slices.Concat(sample[:3], sample[4:]) // macOS takes only UTF-8 names
	must(store.Unpack(t.Context(), must(write(store, items...)).Address, dir))
	for _, it := range items {
		path := filepath.Join(dir, it.Path)
		got := file(it.Path, string(must(os.ReadFile(path))))
		got.Executable = must(os.Stat(path)).Mode()&0o100 != 0
		if it.Symlink {
			got = link(it.Path, must(os.Readlink(path)))
		}
		if got != it {
			t.Errorf("got %v, want %v", got.Entry, it.Entry)
		}
	}
}

func TestUnpackLeavesOutLinksThatLeadOutside(t *testing.T) {
	items := []item{
		link("in/dangling", "nothing"), link("in/root", ".."), link("in/sibling", "../real"),
		link("out/absolute", t.TempDir()), link("out/chained", "absolute"),
		link("out/through", "../in/root/.."), link("out/up", "../../x"),
		file("real", "x"),
	}
	store, dir := Store{t.TempDir()}, t.TempDir()
	contents := must(store.Unpack(t.Context(), must(write(store, items...)).Address, dir))
	for _, it := range items {
		if _, err := os.Lstat(filepath.Join(dir, it.Path)); (err != nil) != strings.HasPrefix(it.Path, "out/") {
			t.Errorf("%s: Lstat gave %v", it.Path, err)
		}
	}
	if len(contents.Manifest) != len(items) {
		t.Errorf("the manifest is %v", contents.Manifest)
	}
}

// A name that is there already is what a case-insensitive disk makes of a second
// spelling.
func TestUnpackReplacesNothing(t *testing.T) {
	store := Store{t.TempDir()}
	address := must(write(store, sample[:2]...)).Address
	for _, name := range []string{"a.txt", "a"} {
		dir := t.TempDir()
		check(t, os.Symlink(".", filepath.Join(dir, name)))
		_, err := store.Unpack(t.Context(), address, dir)
		wantError(t, err, "differ only in case")
	}
}
