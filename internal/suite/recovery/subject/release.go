package subject

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"golang.org/x/mod/semver"

	"github.com/argonbench/argonbench/internal/sys/atomicfile"
	"github.com/argonbench/argonbench/internal/sys/proc"
)

const versionDeadline = 30 * time.Second

var versionPattern = regexp.MustCompile(`\d+\.\d+\.\d+[-+.\w]*`)

// A Release says which Argon binary is meant.
type Release struct {
	Version string `json:"version"`
	SHA256  string `json:"sha256"`
}

// Early reports whether the release is from before v2.1. Those have no barrier,
// and keep their state in argon_wal whatever they are told.
func (r Release) Early() bool { return semver.Compare(semver.MajorMinor("v"+r.Version), "v2.1") < 0 }

// Admit copies the binary at source to target, and checks the copy: its hash,
// and only then its version. So the bytes that run are the bytes that were hashed.
func (r Release) Admit(ctx context.Context, source, target string) error {
	if err := copyFile(source, target); err != nil {
		return fmt.Errorf("-binary: %w", err)
	}
	if err := r.Unlock(target); err != nil {
		return fmt.Errorf("%s was not run (is the download whole, and the checksum for this platform?): %w", source, err)
	}
	version, err := askVersion(ctx, target)
	if err != nil {
		return fmt.Errorf("%s will not start (is it Argon, and for this platform?): %w", source, err)
	}
	if version != r.Version {
		return fmt.Errorf("wrong version: %s says that it is %s, and -version says %s", source, version, r.Version)
	}
	return nil
}

// Unlock makes a file executable if it has the release's hash.
func (r Release) Unlock(binary string) error {
	file, err := os.Open(binary)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return err
	}
	if found := hex.EncodeToString(hash.Sum(nil)); found != r.SHA256 {
		return fmt.Errorf("wrong hash: its SHA-256 is %s, not %s", found, r.SHA256)
	}
	return file.Chmod(0o700)
}

func copyFile(source, target string) error {
	if info, err := os.Stat(source); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", source)
	}
	original, err := os.Open(source)
	if err != nil {
		return err
	}
	defer original.Close()
	return atomicfile.WriteFrom(target, original)
}

func askVersion(ctx context.Context, binary string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, versionDeadline, fmt.Errorf("no answer within %s", versionDeadline))
	defer cancel()
	var output proc.Tail
	if _, err := proc.Run(ctx, command(binary, &output, "--version")); err != nil {
		return "", output.Explain(fmt.Errorf("--version: %w", err))
	}
	version := versionPattern.FindString(output.String())
	if version == "" {
		return "", fmt.Errorf("--version printed no version: %q", output.String())
	}
	return version, nil
}

// command gives the binary its own folder as its home, and nothing of the user's
// settings, so that no configuration can point it at their data.
func command(binary string, output io.Writer, args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Dir = filepath.Dir(binary)
	cmd.Env = []string{"HOME=" + cmd.Dir}
	for _, name := range []string{"PATH", "SSL_CERT_FILE", "SSL_CERT_DIR"} {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	cmd.Stdout, cmd.Stderr = output, output
	return cmd
}
