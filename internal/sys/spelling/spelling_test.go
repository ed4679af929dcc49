package spelling

import (
	"strings"
	"testing"
)

func TestTheNearestNameIsTheOneMeant(t *testing.T) {
	names := []string{"sizes", "seed", "shard", "depths", "concurrency", "read-samples", "workflow-samples", "ref"}
	for typed, meant := range map[string]string{
		"size": "sizes", "sizse": "sizes", "depth": "depths", "concurency": "concurrency",
		"reads": "read-samples", "workflow": "workflow-samples", "shards": "shard",
	} {
		if message := Unknown(typed, names); !strings.Contains(message, "the nearest is "+meant+",") {
			t.Errorf("for %s: %s", meant, message)
		}
	}
}
