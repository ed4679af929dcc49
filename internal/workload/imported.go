package workload

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/engine"
	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/workload/model"
)

// A Digester adds documents to a digest in the way that one engine's adapter does.
type Digester interface {
	Expect(digest *protocol.Digest, document bson.Raw)
	Can(ability protocol.Ability) bool
}

// A Tally identifies the content of a collection.
type Tally struct {
	Count  int
	Digest protocol.Digest
}

func (t Tally) String() string { return fmt.Sprintf("%d documents with digest %s", t.Count, t.Digest) }

// Add counts a document.
func (t *Tally) Add(digester Digester, document bson.Raw) {
	t.Count++
	digester.Expect(&t.Digest, document)
}

// Tallies returns, for each part, the tally of the documents that wanted picks.
// It goes through the whole dataset.
func (d *Dataset) Tallies(ctx context.Context, digester Digester, wanted func(engine.Key) bool) ([]Tally, error) {
	tallies := make([]Tally, len(d.Parts))
	err := d.source.each(ctx, func(part int, document bson.Raw) error {
		if wanted(d.key(part, document)) {
			tallies[part].Add(digester, document)
		}
		return nil
	})
	return tallies, err
}

// An Item is one version of a document.
type Item struct {
	engine.Key
	Raw  bson.Raw
	part int
}

// Filter selects the document.
func (i Item) Filter() bson.D { return bson.D{{Key: "_id", Value: i.RawID()}} }

// RawID returns the document's _id.
func (i Item) RawID() bson.RawValue { return i.Raw.Lookup("_id") }

func (d *Dataset) item(part int, document bson.Raw) Item {
	return Item{d.key(part, document), document, part}
}

// Imported is what an engine should hold once it has imported a dataset. Only the
// documents that writes can touch are at hand, and in the model. Of the rest it knows
// the count and the digest, which is a sum, so its memory does not grow with the size.
type Imported struct {
	*Dataset
	// Whole has the tally of each part.
	Whole []Tally

	digester  Digester
	items     []Item
	originals model.State
	partOf    map[string]int
}

type importKey struct {
	atHand int
	byType bool
}

// Import returns the dataset as imported, with some documents at hand: the first of each
// collection, in proportion to its size. It goes through the dataset only the first time.
func (d *Dataset) Import(ctx context.Context, digester Digester, atHand int) (*Imported, error) {
	key := importKey{min(atHand, d.Documents()), digester.Can(protocol.CanDigestTypes)}
	if known, found := d.imported[key]; found {
		return known, nil
	}
	m := &Imported{
		Dataset: d, Whole: make([]Tally, len(d.Parts)),
		digester: digester, originals: model.State{}, partOf: map[string]int{},
	}
	weights, due := make([]int, len(d.Parts)), make([]int, len(d.Parts))
	for i, part := range d.Parts {
		weights[i], m.partOf[part.Name] = part.Documents, i
	}
	turns := deal(key.atHand, weights)
	for _, part := range turns {
		due[part]++
	}
	firsts := make([][]bson.Raw, len(d.Parts))
	err := d.source.each(ctx, func(part int, document bson.Raw) error {
		if m.Whole[part].Add(digester, document); len(firsts[part]) < due[part] {
			firsts[part] = append(firsts[part], slices.Clone(document))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, part := range turns {
		item := d.item(part, firsts[part][0])
		m.items, m.originals[item.Key], firsts[part] = append(m.items, item), item.Raw, firsts[part][1:]
	}
	if d.imported == nil {
		d.imported = map[importKey]*Imported{}
	}
	d.imported[key] = m
	return m, nil
}

// Item returns document i of those at hand, counting round from the last to the first.
func (m *Imported) Item(i int) Item { return m.items[i%len(m.items)] }

// Branch returns a new model of a branch that nothing has written to.
func (m *Imported) Branch() *model.Branch { return model.Import(maps.Clone(m.originals)) }

// Expected returns the tally of each part of a branch, given the state of its model.
func (m *Imported) Expected(state model.State) []Tally {
	tallies := slices.Clone(m.Whole)
	for key, document := range state {
		m.exchange(tallies, key, document)
	}
	for key := range m.originals {
		if state[key] == nil {
			m.exchange(tallies, key, nil)
		}
	}
	return tallies
}

// Updated returns an imported document after one Increment, and the tallies of a branch with no other change.
func (m *Imported) Updated(item Item) (Item, []Tally) {
	item.Raw = m.incremented(item.Raw, 1)
	tallies := slices.Clone(m.Whole)
	m.exchange(tallies, item.Key, item.Raw)
	return item, tallies
}

// exchange tallies a document in place of the imported one. Either may be absent.
func (m *Imported) exchange(tallies []Tally, key engine.Key, document bson.Raw) {
	tally, original := &tallies[m.partOf[key.Collection]], m.originals[key]
	if bytes.Equal(original, document) {
		return
	}
	if original != nil {
		var gone Tally
		gone.Add(m.digester, original)
		tally.Count--
		tally.Digest.Remove(gone.Digest)
	}
	if document != nil {
		tally.Add(m.digester, document)
	}
}
