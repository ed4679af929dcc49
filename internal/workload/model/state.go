// Package model says what a correct engine holds: a fork is a copy of its parent
// at that moment, and a write changes its own branch alone.
package model

import (
	"bytes"
	"iter"
	"maps"
	"slices"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/engine"
)

// A State is what a branch holds at one moment. With a large dataset it need
// hold only the documents that are written, since the rest never differ.
type State map[engine.Key]bson.Raw

// KeyOf returns the key of a document in a collection.
func KeyOf(collection string, document bson.Raw) engine.Key {
	return engine.Key{Collection: collection, ID: engine.IDText(document.Lookup("_id"))}
}

// Put stores a document.
func (s State) Put(collection string, document bson.Raw) { s[KeyOf(collection, document)] = document }

// Documents yields the documents of a collection, in no order.
func (s State) Documents(collection string) iter.Seq[bson.Raw] {
	return func(yield func(bson.Raw) bool) {
		for key, document := range s {
			if key.Collection == collection && !yield(document) {
				return
			}
		}
	}
}

// set stores a document, or deletes it if it is nil.
func (s State) set(key engine.Key, document bson.Raw) {
	if document == nil {
		delete(s, key)
	} else {
		s[key] = document
	}
}

// Equal reports whether two documents have the same fields, types and values, in
// any order of fields. An absent document is nil, and equals only another.
func Equal(a, b bson.Raw) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return bytes.Equal(a, b) || bytes.Equal(engine.Canonical(a), engine.Canonical(b))
}

// Differences lists the keys at which two states differ, in order.
func Differences(a, b State) []engine.Key {
	all := State{}
	maps.Copy(all, a)
	maps.Copy(all, b)
	maps.DeleteFunc(all, func(key engine.Key, _ bson.Raw) bool { return Equal(a[key], b[key]) })
	return slices.SortedFunc(maps.Keys(all), engine.Key.Compare)
}
