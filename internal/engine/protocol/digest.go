package protocol

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
)

// A Digest identifies a set of documents, whatever their order. It is a sum of
// hashes, so that a document counted twice does not cancel out.
type Digest [2]uint64

// Add adds a document of scalar fields, filed under id. Types count: an int32
// that comes back as an int64 is another document.
func (d *Digest) Add(id string, document map[string]any) {
	names := make([]string, 0, len(document))
	for name := range document {
		names = append(names, name)
	}
	slices.Sort(names)
	text := append(make([]byte, 0, 512), id...)
	for _, name := range names {
		text = fmt.Appendf(text, "\x00%s\x00%[2]T\x00%[2]v", name, document[name])
	}
	sum := sha256.Sum256(text)
	d[0] += binary.BigEndian.Uint64(sum[:])
	d[1] += binary.BigEndian.Uint64(sum[8:])
}

func (d Digest) String() string { return fmt.Sprintf("%016x%016x", d[0], d[1]) }

// Documents is a materialized collection, in whatever type its engine has.
type Documents struct {
	Count  int
	Digest func() Digest
}

// Collect wraps what an engine returned. It does no work, so it can stand inside a timer.
func Collect[Document ~map[string]any](byID map[string]Document, err error) (Documents, error) {
	return Documents{Count: len(byID), Digest: func() (digest Digest) {
		for id, document := range byID {
			digest.Add(id, document)
		}
		return digest
	}}, err
}
