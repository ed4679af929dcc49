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
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const script = "#!/bin/sh\necho installed\n"

func pack(t *testing.T, name, script string) []byte {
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
		packed := pack(t, name, script)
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

// isolated gives a test a cache of its own, and a PATH with only a stand-in for micromamba.
func isolated(t *testing.T, micromamba string) (cache string) {
	t.Helper()
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	cache, err := os.UserCacheDir()
	if err := errors.Join(err, os.WriteFile(bin+"/micromamba", []byte("#!/bin/sh\n"+micromamba), 0o755)); err != nil {
		t.Fatal(err)
	}
	return cache
}

// released returns a program whose maker serves that script as its executable.
func released(t *testing.T, script string) Program {
	packed := pack(t, "server.tgz", script)
	maker := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/sums" {
			fmt.Fprintf(w, "%x  server.tgz\n", sha256.Sum256(packed))
		} else {
			_, _ = w.Write(packed)
		}
	}))
	t.Cleanup(maker.Close)
	return Program{
		Name: "server", Package: "server", Version: "1.0", Instructions: "It needs AVX.",
		Release: func(string) (Release, error) { return Release{maker.URL + "/server.tgz", maker.URL + "/sums"}, nil },
	}
}

func TestAFailedCondaInstallFallsBackToTheDownload(t *testing.T) {
	for _, micromamba := range []string{"echo no such package; exit 1", "exit 0"} { // the second installs nothing
		isolated(t, micromamba)
		if _, err := released(t, script).Find(t.Context(), t.Logf); err != nil {
			t.Errorf("after %q: %v", micromamba, err)
		}
	}
}

func TestAProgramThatDoesNotStartIsNotKept(t *testing.T) {
	isolated(t, "echo no such package; exit 1")
	_, err := released(t, "#!/bin/sh\nulimit -c 0; kill -ILL $$").Find(t.Context(), t.Logf)
	for _, part := range []string{"no such package", "does not start", "It needs AVX."} {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("no %q in: %v", part, err)
		}
	}
	path, err := released(t, script).Find(t.Context(), t.Logf)
	if out, _ := exec.Command(path).Output(); string(out) != "installed\n" {
		t.Errorf("the next try gave a program that prints %q (%v)", out, err)
	}
}

// Permissions do not stop root, so a folder in the lock's place stands in for a read-only cache.
func TestAReadOnlyCache(t *testing.T) {
	lock := filepath.Join(isolated(t, "exit 1"), "argonbench", "server-1.0.lock")
	program := released(t, script)
	if err := os.MkdirAll(lock, 0o755); err != nil {
		t.Fatal(err)
	}
	if _, err := program.Find(t.Context(), t.Logf); err == nil || !strings.Contains(err.Error(), "XDG_CACHE_HOME") {
		t.Errorf("an empty one gave: %v", err)
	}
	find := func() error { _, err := program.Find(t.Context(), t.Logf); return err }
	if err := errors.Join(os.Remove(lock), find(), os.Remove(lock), os.Mkdir(lock, 0o755), find()); err != nil {
		t.Errorf("one that has the program gave: %v", err)
	}
}

func TestAWholeReleaseKeepsItsOtherFilesAndLinks(t *testing.T) {
	dir := t.TempDir()
	packed, prefix := filepath.Join(dir, "node.tgz"), filepath.Join(dir, "prefix")
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	files := tar.NewWriter(compressed)
	_ = files.WriteHeader(&tar.Header{Name: "node-1.0/lib/npm", Mode: 0o755, Size: int64(len(script))})
	_, _ = io.WriteString(files, script)
	_ = files.WriteHeader(&tar.Header{Name: "node-1.0/bin/npm", Typeflag: tar.TypeSymlink, Linkname: "../lib/npm"})
	err := errors.Join(files.Close(), compressed.Close(), os.WriteFile(packed, out.Bytes(), 0o644), unpackTarball(packed, prefix))
	if printed, _ := exec.Command(filepath.Join(prefix, "bin/npm")).Output(); err != nil || string(printed) != "installed\n" {
		t.Errorf("npm printed %q (%v)", printed, err)
	}
}
