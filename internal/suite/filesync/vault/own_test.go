package vault

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// The cases must apply to a copy of a vault of any shape, change it, and leave the vault alone.
func TestOwnVaultsOfAnyShapeTakeTheDailyCases(t *testing.T) {
	t.Parallel()
	for seed := range uint64(12) {
		random, theirs, copied := rand.New(rand.NewPCG(seed, 0)), t.TempDir(), t.TempDir()
		for i := range leastOwnFiles + int(seed/4)*10 {
			name := fmt.Sprint("file ", i, []string{".md", ".png", ""}[random.IntN(3)])
			for range random.IntN(1 + int(seed%4)) {
				name = fmt.Sprint("folder ", random.IntN(3), "/", name)
			}
			put(t, theirs, name, strings.Repeat("x", random.IntN(3)*i))
		}
		own, _, err := Own(theirs)
		if err == nil {
			err = own.After(0).Write(t.Context(), copied)
		}
		if err != nil {
			t.Fatal(seed, err)
		}
		before := snapshotOf(theirs)
		for n, c := range own.Cases() {
			err := c.Run(t.Context(), Disk(copied))
			wrong, _ := own.After(n+1).Validate(t.Context(), copied)
			changed, _ := own.After(n).Validate(t.Context(), copied)
			if err != nil || len(wrong) > 0 || len(changed) == 0 {
				t.Fatalf("seed %d, case %d: %v; wrong: %v; changed: %v", seed, n+1, err, wrong, changed)
			}
		}
		if !reflect.DeepEqual(before, snapshotOf(theirs)) {
			t.Errorf("seed %d: the vault was written to", seed)
		}
	}
}
