package archive

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func tarOf(headers ...tar.Header) []byte {
	var plain bytes.Buffer
	w := tar.NewWriter(&plain)
	for _, header := range headers {
		must(0, w.WriteHeader(&header))
	}
	_ = w.Close() // fails where a header promises content
	return plain.Bytes()
}

func compress(plain []byte) []byte { return must(zstd.NewWriter(nil)).EncodeAll(plain, nil) }

func TestBadArchivesAreRefusedBeforeAnythingIsWritten(t *testing.T) {
	good := tarOf(tar.Header{Name: "a"})
	wideWindow := []byte{0x28, 0xb5, 0x2f, 0xfd, 0, 20 << 3, 1, 0, 0} // an empty frame that asks for 1 GiB
	for _, c := range []struct {
		want        string
		plain, file []byte
	}{
		{"does not match its name", good, compress(tarOf(tar.Header{Name: "b"}))},
		{"does not match its name", good, []byte{}},
		{"not a whole", good, []byte("plain text, long enough")},
		{"not a whole", good, compress(good)[:20]},
		{"after the end", good, append(compress(good), 'x')},
		{"after the end", good, append(compress(good), "more junk"...)},
		{"after the end", good, append(compress(good), compress(good)...)},
		{"after the end", slices.Concat(good, []byte{0}), nil},
		{"zstd window", good, wideWindow},
		{"limit of 4 GiB", tarOf(tar.Header{Name: "a", Size: maxBytes + 1}), nil},
		{"tar header is past", tarOf(tar.Header{Name: strings.Repeat("a", 100_000)}), nil},
		{"plain relative path", tarOf(tar.Header{Name: "../a"}), nil},
		{"sorted", tarOf(tar.Header{Name: "b"}, tar.Header{Name: "a"}), nil},
		{"not a directory", tarOf(tar.Header{Name: "a", Typeflag: tar.TypeSymlink, Linkname: ".."}, tar.Header{Name: "a/b"}), nil},
		{"neither a file nor", tarOf(tar.Header{Name: "a", Typeflag: tar.TypeLink, Linkname: "b"}), nil},
	} {
		if c.file == nil {
			c.file = compress(c.plain)
		}
		store, address := Store{t.TempDir()}, fmt.Sprintf("%x", sha256.Sum256(c.plain))
		check(t, os.WriteFile(store.Path(address), c.file, 0o644))
		_, err := store.Unpack(t.Context(), address, filepath.Join(store.Dir, "tree"))
		wantError(t, err, c.want)
		if len(must(os.ReadDir(store.Dir))) != 1 {
			t.Errorf("%s: something was unpacked", c.want)
		}
	}
}

func TestNoFlippedByteChangesWhatIsRead(t *testing.T) {
	store := Store{t.TempDir()}
	written := must(write(store, sample[:3]...))
	original := must(os.ReadFile(store.Path(written.Address)))
	for i := range original {
		flipped := slices.Clone(original)
		flipped[i] ^= 0x55
		check(t, os.WriteFile(store.Path(written.Address), flipped, 0o644))
		if read, err := store.Inspect(t.Context(), written.Address); err == nil && read.SourceSHA256 != written.SourceSHA256 {
			t.Errorf("byte %d: read other source", i)
		}
	}
}

func TestOnlyRegularFilesAtAddressesAreOpened(t *testing.T) {
	store, address := Store{t.TempDir()}, strings.Repeat("0", 64)
	_, err := store.Inspect(t.Context(), "../"+address[3:])
	wantError(t, err, "64 lower-case hex digits")
	check(t, syscall.Mkfifo(store.Path(address), 0o644))
	_, err = store.Inspect(t.Context(), address)
	wantError(t, err, "not a regular file")
}
