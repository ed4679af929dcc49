// Package publish copies verified bundles into a folder that is fit to commit,
// and keeps that folder's index.
package publish

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/sys/atomicfile"
)

// Dir is where bundles are published, below the working directory.
const Dir = "results/published"

// Copy copies a verified bundle to target, which must not exist, without its
// logs and perhaps its sources. omitted is what the bundle had already left out.
func Copy(ctx context.Context, source, target string, omitted bundle.Omitted, withoutSources bool) error {
	return bundle.Assemble(target, func(dir string) error {
		err := fs.WalkDir(os.DirFS(source), ".", func(name string, entry fs.DirEntry, err error) error {
			top, _, _ := strings.Cut(name, "/")
			switch {
			case err != nil || entry.IsDir() || name == bundle.ChecksumFile:
			case top == bundle.LogsDir:
				omitted.Logs = append(omitted.Logs, name)
			case withoutSources && (top == bundle.SourcesDir || filepath.Ext(top) == ".patch"):
				omitted.Sources = append(omitted.Sources, name)
			default:
				return atomicfile.Copy(filepath.Join(dir, name), filepath.Join(source, name))
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("copy the bundle: %w", err)
		}
		if err := atomicfile.WriteJSON(filepath.Join(dir, bundle.OmittedFile), omitted); err != nil {
			return err
		}
		return archive.WriteChecksums(ctx, dir)
	})
}
