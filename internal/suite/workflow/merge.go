package workflow

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/pipeline"
)

// A MergedShard is what a merged bundle keeps of one shard's header.
type MergedShard struct {
	Shard
	StartedAt    time.Time `json:"started_at"`
	FinishedAt   time.Time `json:"finished_at"`
	BinarySHA256 string    `json:"binary_sha256"`
}

// Merge joins verified shards, given in any order, into the result of the
// whole matrix. It reads no clock, so the same shards give the same bytes.
func Merge(shards []*Result) (*Result, error) {
	shards = slices.SortedFunc(slices.Values(shards), func(a, b *Result) int { return cmp.Compare(a.Config.Shard.Index, b.Config.Shard.Index) })
	if err := checkShards(shards); err != nil {
		return nil, err
	}
	merged := &Result{Header: shards[0].Header, Config: shards[0].Config}
	merged.Config.Shard, merged.Resumes, merged.Reproduces = nil, nil, nil
	for _, shard := range shards {
		merged.add(shard)
	}
	matrix := merged.Config.Matrix()
	slices.SortFunc(merged.Scenarios, func(a, b Scenario) int { return slices.Index(matrix, a.Cell) - slices.Index(matrix, b.Cell) })
	slices.SortStableFunc(merged.Resumes, func(a, b pipeline.Resume) int { return a.At.Compare(b.At) })
	return merged, nil
}

func (r *Result) add(shard *Result) {
	build := shard.Provenance.Build
	r.Shards = append(r.Shards, MergedShard{*shard.Config.Shard, shard.StartedAt, shard.FinishedAt, build.BinarySHA256})
	if !slices.Contains(r.Provenance.Binaries(), build.BinarySHA256) {
		r.Provenance.ShardBuilds = append(r.Provenance.ShardBuilds, build)
	}
	r.Resumes, r.Audit = append(r.Resumes, shard.Resumes...), r.Audit.Join(shard.Audit)
	if shard.StartedAt.Before(r.StartedAt) {
		r.StartedAt = shard.StartedAt
	}
	if shard.FinishedAt.After(r.FinishedAt) {
		r.FinishedAt = shard.FinishedAt
	}
	for _, scenario := range shard.Scenarios {
		scenario.Summaries = scenario.summaries(r.Metrics)
		r.Scenarios = append(r.Scenarios, scenario)
	}
}

// checkShards takes shards in order of index.
func checkShards(shards []*Result) error {
	first := shards[0]
	given := map[int]int{}
	for _, shard := range shards {
		given[shard.Config.Shard.Index]++
		if what := difference(first, shard); what != "" {
			return fmt.Errorf("%s was run with %s than %s", shard.Config.Shard, what, first.Config.Shard)
		}
	}
	for index, count := 1, first.Config.Shard.Count; index <= count; index++ {
		if given[index] == 0 {
			return fmt.Errorf("shard %d of %d is missing", index, count)
		}
		if given[index] > 1 {
			return fmt.Errorf("shard %d of %d is given more than once", index, count)
		}
	}
	return nil
}

func difference(a, b *Result) string {
	optionsA, optionsB := a.Config, b.Config
	optionsA.Shard, optionsB.Shard = nil, nil
	switch {
	case !sameSource(a.Provenance.Engine.Source, b.Provenance.Engine.Source):
		return "another engine source"
	case !sameSource(a.Provenance.Suite.Source, b.Provenance.Suite.Source):
		return "another suite source"
	case !reflect.DeepEqual(optionsA, optionsB):
		return "other options"
	case a.Config.Shard.Count != b.Config.Shard.Count:
		return "another number of shards"
	}
	return ""
}

func sameSource(a, b bundle.Source) bool {
	return a.ArchiveSHA256 == b.ArchiveSHA256 && a.GitHead == b.GitHead && a.Dirty == b.Dirty
}
