package testkit

import (
	"archive/tar"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// Format1Suites names the suites that wrote format 1.
var Format1Suites = []string{"workflow", "compare", "recovery", "sync"}

// Format1 unpacks what the first release, b196086, wrote for a short real run, and returns
// its folder. The name is a suite's, for its bundle; with "-unfinished" after it, for a run that
// was stopped after one cell. The latter lacks its built adapters, which are too large to keep.
func Format1(t *testing.T, name string) string {
	t.Helper()
	file, err := os.Open(filepath.Join(Root(), "internal/dev/testkit/testdata/format1.tar.zst"))
	Must(t, err)
	defer file.Close()
	plain, err := zstd.NewReader(file)
	Must(t, err)
	defer plain.Close()
	dir := filepath.Join(t.TempDir(), name)
	for files := tar.NewReader(plain); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return dir
		}
		Must(t, err)
		// All the runs have the same source, so it is kept once.
		path, wanted := strings.CutPrefix(header.Name, name+"/")
		if header.Typeflag == tar.TypeReg && (wanted || strings.HasPrefix(path, "sources/")) {
			content, err := io.ReadAll(files)
			Must(t, err)
			Write(t, dir, path, string(content))
		}
	}
}
