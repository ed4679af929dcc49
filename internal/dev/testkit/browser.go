// Package testkit holds what the tests of several packages share.
package testkit

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/argonbench/argonbench/internal/sys/proc"
)

// OpenPage loads a file in headless Chromium and returns the DOM that it built.
// With no browser on PATH it skips the test, or fails it if CI is set.
func OpenPage(t *testing.T, path string, flags ...string) (dom string) {
	t.Helper()
	browser := findBrowser(t)
	cmd := exec.Command(browser, slices.Concat(browserFlags(t.TempDir()), flags, []string{"--dump-dom", fileURL(t, path)})...)
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if _, err := proc.Run(ctx, cmd); err != nil || stdout.Len() == 0 {
		t.Fatalf("%s did not load %s: %v\n%s", browser, path, err, &stderr)
	}
	return stdout.String()
}

func findBrowser(t *testing.T) string {
	t.Helper()
	// The headless shell starts in a third of the time. On Ubuntu 24.04,
	// AppArmor lets Chrome start its sandbox, and not an unpackaged Chromium.
	names := []string{"chromium-headless-shell", "google-chrome", "chromium", "chromium-browser"}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("CI is set, and none of %v is on PATH", names)
	}
	t.Skipf("none of %v is on PATH", names)
	return ""
}

func browserFlags(profile string) []string {
	flags := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium will not start its sandbox as root
	}
	return flags
}

// fileURL fails for a missing file, where the browser would show an error page and succeed.
func fileURL(t *testing.T, path string) string {
	t.Helper()
	absolute, err := filepath.Abs(path)
	if err == nil {
		_, err = os.Stat(absolute)
	}
	if err != nil {
		t.Fatal(err)
	}
	return (&url.URL{Scheme: "file", Path: absolute}).String()
}
