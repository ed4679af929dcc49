package install

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
)

const script = "#!/bin/sh\necho installed\n"

func pack(t *testing.T, name string) []byte {
	var out bytes.Buffer
	var err error
	if strings.HasSuffix(name, ".zip") {
		files := zip.NewWriter(&out)
		file, _ := files.Create("server-1.0/server")
		_, err = io.WriteString(file, script)
		err = errors.Join(err, files.Close())
	} else {
		compressed := gzip.NewWriter(&out)
		files := tar.NewWriter(compressed)
		_ = files.WriteHeader(&tar.Header{Name: "server-1.0/bin/server", Size: int64(len(script))})
		_, err = io.WriteString(files, script)
		err = errors.Join(err, files.Close(), compressed.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestAReleaseIsCheckedAndCached(t *testing.T) {
	for _, name := range []string{"server.tgz", "server.zip"} {
		for _, variable := range []string{"PATH", "HOME", "XDG_CACHE_HOME"} {
			t.Setenv(variable, t.TempDir())
		}
		packed := pack(t, name)
		served := append([]byte("tampered"), packed...)
		maker := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/sums" {
				fmt.Fprintf(w, "\ufeff%X *%s\r\n", sha256.Sum256(packed), name)
			} else {
				_, _ = w.Write(served)
			}
		}))
		program := Program{Name: "server", Package: "server", Version: "1.0", Release: func(string) (Release, error) {
			return Release{maker.URL + "/" + name, maker.URL + "/sums"}, nil
		}}
		if _, err := program.Find(t.Context(), t.Logf); err == nil || !strings.Contains(err.Error(), "its checksum file says") {
			t.Fatalf("a tampered archive gave %v", err)
		}
		served = packed
		for range 2 { // the second time from the cache alone
			path, err := program.Find(t.Context(), t.Logf)
			if err != nil {
				t.Fatal(err)
			}
			if out, err := exec.Command(path).Output(); string(out) != "installed\n" {
				t.Errorf("it printed %q (%v)", out, err)
			}
			maker.Close()
		}
	}
}

func TestMongodBuild(t *testing.T) {
	for system, want := range map[[4]string]string{
		{"linux", "amd64", "debian", "12.5"}:  "linux/mongodb-linux-x86_64-ubuntu2204",
		{"linux", "arm64", "ubuntu", "20.04"}: "linux/mongodb-linux-aarch64-ubuntu2004",
		{"darwin", "arm64", "darwin", "15.1"}: "osx/mongodb-macos-arm64",
		{"linux", "amd64", "alpine", "3.20"}:  "",
		{"linux", "riscv64", "debian", "13"}:  "",
	} {
		if got, err := mongodBuild(system[0], system[1], system[2], system[3]); got != want || (err != nil) != (want == "") {
			t.Errorf("%v: got %q (%v), want %q", system, got, err, want)
		}
	}
}
