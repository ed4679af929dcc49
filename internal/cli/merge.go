package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/bundle/render"
	"github.com/argonbench/argonbench/internal/suite/workflow"
	"github.com/argonbench/argonbench/internal/sys/atomicfile"
)

func declareMerge(flags *flag.FlagSet) action {
	results := declareResults(flags)
	return func(ctx context.Context, a *app, dirs []string) error {
		target := cmp.Or(results.value, defaultResults())
		var shards []*workflow.Result
		dirOf := map[int]string{}
		for _, dir := range dirs {
			shard, err := readShard(ctx, dir, target)
			if err != nil {
				return err
			}
			shards, dirOf[shard.Config.Shard.Index] = append(shards, shard), dir
		}
		merged, err := workflow.Merge(shards)
		if err != nil {
			return err
		}
		if err := bundle.Assemble(target, func(dir string) error { return writeMerged(ctx, dir, merged, dirOf) }); err != nil {
			return err
		}
		return a.summarize(target)
	}
}

func readShard(ctx context.Context, dir, target string) (*workflow.Result, error) {
	findings, err := verified(ctx, dir)
	if err := cmp.Or(err, checkOutside(dir, target)); err != nil {
		return nil, err
	}
	shard, ok := findings.Result.(*workflow.Result)
	switch {
	case !ok || shard.Config.Shard == nil:
		return nil, fmt.Errorf("%s is not a shard: it was run without -shard", dir)
	case len(findings.Omitted.Sources) > 0:
		return nil, fmt.Errorf("%s was published without sources: merge the original shards", dir)
	}
	return shard, nil
}

// writeMerged takes the sources from the first shard, since all have the same.
func writeMerged(ctx context.Context, dir string, merged *workflow.Result, dirOf map[int]string) error {
	patch := bundle.Subject.PatchFile()
	err := cmp.Or(
		os.CopyFS(filepath.Join(dir, bundle.SourcesDir), os.DirFS(filepath.Join(dirOf[1], bundle.SourcesDir))),
		atomicfile.Copy(filepath.Join(dir, patch), filepath.Join(dirOf[1], patch)),
		atomicfile.WriteJSON(filepath.Join(dir, bundle.ProvenanceFile), merged.Provenance),
		render.Write(dir, merged),
	)
	for index, shard := range dirOf {
		logs := filepath.Join(dir, bundle.LogsDir, fmt.Sprint("shard-", index))
		if copyErr := os.CopyFS(logs, os.DirFS(filepath.Join(shard, bundle.LogsDir))); !errors.Is(copyErr, fs.ErrNotExist) {
			err = cmp.Or(err, copyErr)
		}
	}
	return cmp.Or(err, archive.WriteChecksums(ctx, dir))
}
