package workload

import (
	"maps"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/engine/protocol"
)

func TestRawFieldsAndBytesAgree(t *testing.T) {
	var total int64
	for i := range 10_050 {
		var decoded bson.M
		if err := bson.Unmarshal(Raw(i, 3), &decoded); err != nil || !maps.Equal(decoded, Fields(i, 3)) || Index(ID(i)) != i {
			t.Fatalf("document %d decodes to %v (%v)", i, decoded, err)
		}
		if total += int64(len(Raw(i, 0))); Bytes(i+1) != total {
			t.Fatalf("Bytes(%d) = %d, want %d", i+1, Bytes(i+1), total)
		}
	}
	if Bytes(1000) != 233_390 || Bytes(10_000) != 2_343_890 {
		t.Errorf("the sizes are %d and %d, not those of Argon's published reports", Bytes(1000), Bytes(10_000))
	}
}

func TestADigestSeesEveryDifferenceButOrder(t *testing.T) {
	digest := func(change func(byID map[string]bson.M)) protocol.Digest {
		byID := map[string]bson.M{ID(1): Fields(1, 0), ID(0): Fields(0, 0)}
		change(byID)
		var digest protocol.Digest
		for id, document := range byID {
			digest.Add(id, document)
		}
		return digest
	}
	want := Digest(2, 0, 0)
	if got := digest(func(map[string]bson.M) {}); got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	for name, change := range map[string]func(map[string]bson.M){
		"a value":   func(m map[string]bson.M) { m[ID(0)]["qty"] = int32(1) },
		"a type":    func(m map[string]bson.M) { m[ID(0)]["qty"] = int64(0) },
		"a field":   func(m map[string]bson.M) { m[ID(0)]["more"] = nil },
		"a loss":    func(m map[string]bson.M) { delete(m, ID(0)) },
		"swapped":   func(m map[string]bson.M) { m[ID(0)], m[ID(1)] = m[ID(1)], m[ID(0)] },
		"one twice": func(m map[string]bson.M) { m[ID(0)] = m[ID(1)] },
	} {
		if digest(change) == want {
			t.Errorf("%s went unseen", name)
		}
	}
}
