package archive

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/sys/atomicfile"
	"github.com/argonbench/argonbench/internal/sys/ctxio"
)

// The limits of a directory with checksums.
const (
	maxListed      = 100_000
	maxListedBytes = 2 * maxBytes // one file, which may be an archive that did not shrink
)

// WriteChecksums writes dir/SHA256SUMS, as `sha256sum -c` reads it. It lists
// every other regular file, but for the top-level files and directories in skip.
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
		digest, err := hashFile(ctx, filepath.Join(dir, name))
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

func checkFile(ctx context.Context, path, want string) error {
	got, err := hashFile(ctx, path)
	if err == nil && got != want {
		return errors.New("changed: its SHA-256 is not the one in " + sumsName)
	}
	return err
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
		case slices.Contains(skip, name) || name == sumsName || entry.IsDir():
		case len(found) == maxListed:
			return fmt.Errorf("more than the limit of %d files for %s", maxListed, sumsName)
		default:
			found[name] = entry.Type()
		}
		return context.Cause(ctx)
	})
	return found, err
}

func hashFile(ctx context.Context, path string) (string, error) {
	file, err := openRegular(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxListedBytes {
		return "", fmt.Errorf("past the limit of %d GiB for one file", maxListedBytes>>30)
	}
	digest := sha256.New()
	_, err = io.Copy(digest, ctxio.Reader(ctx, file))
	return sum(digest), err
}
