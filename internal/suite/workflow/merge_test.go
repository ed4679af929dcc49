package workflow

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"
)

// inventedShards returns the three shards of the default matrix. Each began an hour after the one before.
func inventedShards(t *testing.T) (shards []*Result) {
	t.Helper()
	for index := 1; index <= 3; index++ {
		config := Default()
		shard, err := config.Split(fmt.Sprint(index, "/3"))
		if err != nil {
			t.Fatal(err)
		}
		config.Shard = shard
		r := invented(config)
		r.StartedAt = time.Date(2026, 3, 4, index, 0, 0, 0, time.UTC)
		r.FinishedAt = r.StartedAt.Add(time.Minute)
		shards = append(shards, r)
	}
	return shards
}

func TestShardsMergeIntoTheWholeMatrixInAnyOrder(t *testing.T) {
	s := inventedShards(t)
	merged, err := Merge(s)
	if err != nil {
		t.Fatal(err)
	}
	if problems := merged.Check(); len(problems) > 0 || merged.Config.Shard != nil || len(merged.Shards) != 3 {
		t.Errorf("the merged result of %d shards has the problems %q", len(merged.Shards), problems)
	}
	for i, cell := range merged.Config.Matrix() {
		if merged.Scenarios[i].Cell != cell {
			t.Errorf("cell %d is %s, not %s", i, merged.Scenarios[i].Cell, cell)
		}
	}
	if merged.StartedAt != s[0].StartedAt || merged.FinishedAt != s[2].FinishedAt {
		t.Errorf("it lasted from %s to %s", merged.StartedAt, merged.FinishedAt)
	}
	if again, err := Merge([]*Result{s[2], s[0], s[1]}); err != nil || !reflect.DeepEqual(again, merged) {
		t.Errorf("the order of the shards changed the result (%v)", err)
	}
}

func TestAShardsOwnAdapterIsKeptAndNoted(t *testing.T) {
	s := inventedShards(t)
	s[1].Provenance.Build.BinarySHA256 = "another"
	merged, err := Merge(s)
	if err != nil {
		t.Fatal(err)
	}
	if builds := merged.Provenance.ShardBuilds; len(builds) != 1 || builds[0].BinarySHA256 != "another" {
		t.Errorf("the further builds are %+v", builds)
	}
	says(t, string(merged.Document().Markdown()), "unlike hosts", "3 shards")
}

func TestShardsOfUnlikeRunsAreRefused(t *testing.T) {
	for want, change := range map[string]func(last *Result){
		"another engine source":          func(r *Result) { r.Provenance.Engine.Dirty = true },
		"another suite source":           func(r *Result) { r.Provenance.Suite.GitHead = "0123abc" },
		"other options":                  func(r *Result) { r.Config.ReadSamples++ },
		"another number of shards":       func(r *Result) { r.Config.Shard.Count = 4 },
		"2 of 3 is given more than once": func(r *Result) { r.Config.Shard.Index = 2 },
	} {
		s := inventedShards(t)
		change(s[2])
		if _, err := Merge(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if _, err := Merge(inventedShards(t)[1:]); err == nil || !strings.Contains(err.Error(), "shard 1 of 3 is missing") {
		t.Errorf("without the first shard: %v", err)
	}
}
