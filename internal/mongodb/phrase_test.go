package mongodb

import (
	"slices"
	"testing"
)

func TestAPhraseIsSeenHoweverTheLogIsCut(t *testing.T) {
	for log, want := range map[string]bool{"the port is in use now": true, "in us, not in, use": false} {
		for size := 1; size <= len(log); size++ {
			p := phrase{text: "in use"}
			for piece := range slices.Chunk([]byte(log), size) {
				_, _ = p.Write(piece)
			}
			if p.seen.Load() != want {
				t.Errorf("%q in writes of %d bytes: seen is %t", log, size, !want)
			}
		}
	}
}
