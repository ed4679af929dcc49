package archive

import (
	"archive/tar"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// Whatever a list is read as, it names only files inside the directory, and is read the same once written again.
func FuzzSums(f *testing.F) {
	digest := strings.Repeat("aB", 32)
	for _, seed := range []string{
		digest + "  raw.json\n", "\ufeff" + digest + " *./logs/a.log \r\n\r\n", `\` + digest + `  odd\\name\n` + "\n",
		digest + "  ../out\n" + digest + "  /root\n", digest + "  a\n" + digest + "  a\n", digest + "  SHA256SUMS", "x",
	} {
		f.Add(seed)
	}
	path := filepath.Join(f.TempDir(), sumsName)
	f.Fuzz(func(t *testing.T, text string) {
		check(t, put(path, text))
		listed, _, err := readSums(path, nil)
		if err != nil {
			return
		}
		var again strings.Builder
		found := map[string]fs.FileMode{}
		for name, digest := range listed {
			if !filepath.IsLocal(name) || name == sumsName || len(digest) != 64 {
				t.Errorf("it lists %q as %q", name, digest)
			}
			found[name] = 0
			again.WriteString(formatSum(digest, name))
		}
		check(t, put(path, again.String()))
		if reread, problems, err := readSums(path, found); err != nil || !reflect.DeepEqual(reread, listed) {
			t.Errorf("%q was read as %q, and then as %q (%v, %v)", text, listed, reread, problems, err)
		}
	})
}

// An archive is either refused, or unpacks to files of its manifest, with no link that leads outside.
func FuzzUnpack(f *testing.F) {
	symlink := func(name, target string) tar.Header {
		return tar.Header{Typeflag: tar.TypeSymlink, Name: name, Linkname: target}
	}
	for _, headers := range [][]tar.Header{
		{{Name: "a"}, {Name: "b/c", Mode: 0o755}},
		{symlink("a", "b"), {Name: "b"}},
		{symlink("a", ".."), {Name: "a/b"}},
		{symlink("a", "."), symlink("b", "a/..")},
		{{Name: "../a"}},
		{{Name: strings.Repeat("é", 120)}},
		{{Name: "a", Size: 9}},
	} {
		f.Add(tarOf(headers...))
	}
	encoder := must(zstd.NewWriter(nil))
	f.Fuzz(func(t *testing.T, plain []byte) {
		store, address := Store{Dir: must(filepath.EvalSymlinks(t.TempDir()))}, fmt.Sprintf("%x", sha256.Sum256(plain))
		check(t, os.WriteFile(store.Path(address), encoder.EncodeAll(plain, nil), 0o644))
		dir := filepath.Join(store.Dir, "out")
		contents, err := store.Unpack(t.Context(), address, dir)
		if beside := must(os.ReadDir(store.Dir)); len(beside) > 2 {
			t.Fatalf("it wrote beside its folder: %v", beside)
		}
		if err != nil {
			return
		}
		files := 0
		check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files++
			}
			if target, err := filepath.EvalSymlinks(path); err == nil && !strings.HasPrefix(target+"/", dir+"/") {
				t.Errorf("%s leads to %s", path, target)
			}
			return err
		}))
		if files > len(contents.Manifest) {
			t.Errorf("%d files came of a manifest of %d", files, len(contents.Manifest))
		}
	})
}
