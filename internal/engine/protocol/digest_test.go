package protocol

import "testing"

func TestADigestIgnoresOrderAndNothingElse(t *testing.T) {
	digest := func(values ...any) (d Digest) {
		for _, value := range values {
			d.AddCanonical(Canonical(map[string]any{"n": value}))
		}
		return d
	}
	if digest("a", "b") != digest("b", "a") {
		t.Error("the order of documents counts")
	}
	if digest("a", "b", "b") == digest("a") || digest(int32(1)) == digest(int64(1)) {
		t.Error("a doubled document or a changed type does not count")
	}
}
