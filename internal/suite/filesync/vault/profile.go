// Package vault makes, edits and validates the folder of notes that the sync
// benchmark moves about. One model, the Tree, says what a vault holds when it
// is new and after each daily case, so nothing on disk is taken on trust.
package vault

import (
	"fmt"
	"strings"
)

const (
	kib = 1 << 10
	mib = 1 << 20

	// stride is the prime by which the published vault steps through its sizes.
	stride = 7919
)

// A Profile is a recipe for a vault. It gives the same names and bytes on
// every machine.
type Profile struct {
	Name    string
	areas   []area
	classes [classCount]sizeRange
	size    func(r sizeRange, index, count int64) int64
	zeros   bool      // files hold ASCII "0", not a seeded stream
	own     *ownVault // takes the place of the recipe above
}

// Files come in three classes of size.
const (
	small = iota
	medium
	large
	classCount
)

type sizeRange struct{ min, max int64 }

var standardRanges = [classCount]sizeRange{{50, 50 * kib}, {500 * kib, 2 * mib}, {15 * mib, 100 * mib}}

// The profiles. Standard is what the standard describes, and Published is
// what its published figures were measured on.
var (
	Standard  = Profile{Name: "standard", areas: fullAreas, classes: standardRanges, size: spanning}
	Published = Profile{Name: "published", areas: fullAreas, classes: standardRanges, size: stepping, zeros: true}
	Small     = Profile{
		Name: "small", areas: fewAreas, size: spanning,
		classes: [classCount]sizeRange{{50, 50 * kib}, {100 * kib, 300 * kib}, {mib, 3 * mib / 2}},
	}
)

// ProfileNamed returns the profile of that name.
func ProfileNamed(name string) (Profile, error) {
	for _, p := range []Profile{Standard, Published, Small} {
		if strings.EqualFold(strings.TrimSpace(name), p.Name) {
			return p, nil
		}
	}
	return Profile{}, fmt.Errorf("no profile is named %q: choose standard, published or small", name)
}

// spanning spaces sizes evenly from one end of the range to the other, in a
// shuffled order.
func spanning(r sizeRange, index, count int64) int64 {
	return r.min + (r.max-r.min)*(index*stride%count)/(count-1)
}

// stepping is the published rule. It leaves large files near their minimum.
func stepping(r sizeRange, index, _ int64) int64 {
	return r.min + index*stride%(r.max-r.min+1)
}

// After returns what the vault holds after the first n daily cases.
func (p Profile) After(n int) Tree {
	if p.own != nil {
		return p.own.after(n)
	}
	l := p.layout()
	l.tree.applyCases(l.cases()[:n])
	return l.tree
}

// Cases returns the ten daily cases.
func (p Profile) Cases() []Case {
	if p.own != nil {
		return p.own.cases
	}
	return p.layout().cases()
}
