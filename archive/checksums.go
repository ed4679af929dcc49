package archive

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/sys/atomicfile"
	"github.com/argonbench/argonbench/internal/sys/ctxio"
	"github.com/argonbench/argonbench/internal/sys/desktop"
)

// The limits of a directory with checksums.
const (
	maxListed      = 100_000
	maxListedBytes = 128 << 30 // one file; a run holds its raw.json in memory, so none comes near
)

// WriteChecksums writes dir/SHA256SUMS, as `sha256sum -c` reads it. It lists
// every other regular file, but for the top-level files and directories in skip,
// the list's signature, and what a desktop's file manager has left.
func WriteChecksums(ctx context.Context, dir string, skip ...string) error {
	found, err := listFiles(ctx, dir, skip)
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if !found[name].IsRegular() {
			continue
		}
		digest, err := hashFile(ctx, filepath.Join(dir, name), sha256.New())
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		text.WriteString(formatSum(digest, name))
	}
	return atomicfile.Write(filepath.Join(dir, sumsName), []byte(text.String()))
}

// CheckChecksums compares dir with its SHA256SUMS. It returns a line for each
// file that is changed, missing, extra or not regular, and for each bad line of
// the list. An error means that there was nothing to compare with, or too much.
// A listed file that was empty may be absent, since many ways of sending a folder drop it.
func CheckChecksums(ctx context.Context, dir string) (problems []string, err error) {
	found, err := listFiles(ctx, dir, nil)
	if err != nil {
		return nil, err
	}
	listed, problems, err := readSums(filepath.Join(dir, sumsName), found)
	if err != nil {
		return nil, err
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(listed)), maps.Keys(found))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		var problem error
		switch kind, exists := found[name]; {
		case isUnlisted(name), !exists && listed[name] == sum(sha256.New()):
		case !exists:
			problem = errors.New("missing: it is listed in " + sumsName)
		case !kind.IsRegular():
			problem = errors.New("not a regular file")
		case listed[name] == "":
			problem = errors.New("extra: it is not listed in " + sumsName)
		default:
			problem = checkFile(ctx, filepath.Join(dir, name), listed[name])
		}
		if problem != nil {
			problems = append(problems, fmt.Sprintf("%s: %v", printable(name), problem))
		}
	}
	return problems, context.Cause(ctx)
}

func isUnlisted(name string) bool {
	return name == sumsName || name == sumsName+".sig" || desktop.IsLitter(name)
}

func checkFile(ctx context.Context, path, want string) error {
	if got, err := hashFile(ctx, path, sha256.New()); err != nil || got == want {
		return err
	}
	if got, _ := hashFile(ctx, path, withoutCR{sha256.New()}); got == want {
		return errors.New("changed: its line ends were converted to CRLF, as Git does on Windows. " +
			"Copy it as binary; for Git, put \"* -text\" in .gitattributes")
	}
	return errors.New("changed: its SHA-256 is not the one in " + sumsName)
}

// withoutCR passes on all but carriage returns.
type withoutCR struct{ hash.Hash }

func (w withoutCR) Write(p []byte) (int, error) {
	_, err := w.Hash.Write(bytes.ReplaceAll(p, []byte("\r"), nil))
	return len(p), err
}

// listFiles returns the type of everything below dir that is not a directory.
func listFiles(ctx context.Context, dir string, skip []string) (map[string]fs.FileMode, error) {
	found := map[string]fs.FileMode{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains(skip, name) && entry.IsDir():
			return fs.SkipDir
		case slices.Contains(skip, name) || isUnlisted(name) || entry.IsDir():
		case len(found) == maxListed:
			return fmt.Errorf("more than the limit of %d files for %s", maxListed, sumsName)
		default:
			found[name] = entry.Type()
		}
		return context.Cause(ctx)
	})
	return found, err
}

func hashFile(ctx context.Context, path string, digest hash.Hash) (string, error) {
	file, err := openRegular(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxListedBytes {
		return "", fmt.Errorf("past the limit of %d GiB for one file", maxListedBytes>>30)
	}
	_, err = io.Copy(digest, ctxio.Reader(ctx, file))
	return sum(digest), err
}
