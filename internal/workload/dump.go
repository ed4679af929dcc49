package workload

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"math"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"github.com/argonbench/argonbench/internal/workload/mongodump"
)

// A Dump is all that a bundle says of a user's own data.
type Dump struct {
	// SHA256 covers the collections' names, indexes and documents, in whatever form they were dumped.
	SHA256 string `json:"sha256"`
	Parts  []Part `json:"collections"`
	// LeftOut names each collection that is not measured, with the reason.
	LeftOut []string `json:"left_out,omitempty"`
}

// Documents counts the documents that are measured.
func (d Dump) Documents() int { return countDocuments(d.Parts) }

// The fields that writes add to a dump's documents.
const dumpCounter, dumpSerial = "argonbench_updates", "argonbench_serial"

// dumped is the source of a dump's documents.
type dumped struct {
	dump  *mongodump.Dump
	parts []Part
	// partOf and sums go by the dump's collections. The sums show whether it has changed since it was opened.
	partOf []int
	sums   []uint32
}

// OpenDump reads the whole of mongodump's output, and refuses it unless it is sound.
func OpenDump(ctx context.Context, path string) (*Dataset, Dump, error) {
	source, summary, err := survey(ctx, path)
	if err != nil {
		return nil, Dump{}, fmt.Errorf("the dump %s: %w", path, err)
	}
	return &Dataset{Parts: summary.Parts, Private: true, source: source, counter: dumpCounter}, summary, nil
}

func survey(ctx context.Context, path string) (*dumped, Dump, error) {
	dump, err := mongodump.Open(path)
	if err != nil {
		return nil, Dump{}, err
	}
	n := len(dump.Collections)
	d := &dumped{dump: dump, partOf: make([]int, n), sums: make([]uint32, n)}
	parts, hashes := make([]Part, n), make([]hash.Hash, n)
	for i := range hashes {
		hashes[i] = sha256.New()
	}
	err = dump.Each(func(i int, document bson.Raw) error {
		parts[i].Documents++
		parts[i].Bytes += int64(len(document))
		hashes[i].Write(document)
		d.sums[i] = crc32.Update(d.sums[i], crc32.IEEETable, document)
		if problem := unfit(document); problem != "" {
			return fmt.Errorf("document %d of %s %s", parts[i].Documents, dump.Collections[i].Name, problem)
		}
		return context.Cause(ctx)
	})
	if err != nil {
		return nil, Dump{}, err
	}
	var leftOut []string
	whole := sha256.New()
	for i, collection := range dump.Collections {
		switch part := parts[i]; {
		case collection.Kind != mongodump.Plain:
			leftOut = append(leftOut, fmt.Sprintf("%s (%s)", collection.Name, collection.Kind))
		case part.Documents == 0:
			leftOut = append(leftOut, collection.Name+" (empty)")
		default:
			part.Name, part.indexSpecs = collection.Name, portableIndexes(collection.Indexes)
			part.Indexes = len(part.indexSpecs)
			fmt.Fprintf(whole, "%q %x %v\n", part.Name, hashes[i].Sum(nil), part.indexSpecs)
			d.partOf[i], d.parts = len(d.parts), append(d.parts, part)
		}
	}
	if len(d.parts) == 0 {
		return nil, Dump{}, errors.New("it has no document in an ordinary collection")
	}
	return d, Dump{fmt.Sprintf("%x", whole.Sum(nil)), d.parts, leftOut}, nil
}

// maxLevels is past the nesting that MongoDB stores.
const maxLevels = 200

// unfit says why a document would not be loaded as it is, if so.
func unfit(document bson.Raw) string {
	if !sound(document, maxLevels) {
		return "is damaged"
	}
	if _, err := document.LookupErr("_id"); err != nil {
		return "has no _id"
	}
	for element, rest, ok := bsoncore.ReadElement(document[4:]); ok; element, rest, ok = bsoncore.ReadElement(rest) {
		if seconds, ordinal, is := element.Value().TimestampOK(); is && seconds == 0 && ordinal == 0 {
			return "has an empty timestamp, which MongoDB would replace with the time of loading"
		}
	}
	return ""
}

// sound checks a document with those embedded in it, which the driver's Validate does not enter.
func sound(document []byte, levels int) bool {
	if levels == 0 || len(document) < 5 || document[len(document)-1] != 0 {
		return false
	}
	for rest := document[4 : len(document)-1]; len(rest) > 0; {
		element, after, ok := bsoncore.ReadElement(rest)
		if !ok {
			return false
		}
		if kind := bsoncore.Type(element[0]); kind == bsoncore.TypeEmbeddedDocument || kind == bsoncore.TypeArray {
			if !sound(element[len(element.KeyBytes())+2:], levels-1) {
				return false
			}
		}
		rest = after
	}
	return true
}

// portableIndexes drops the index on _id, and the options that must not come
// along: an expiry would delete documents during the run.
func portableIndexes(indexes []bson.D) (specs []bson.D) {
	for _, index := range indexes {
		if key, _ := field(index, "key").(bson.D); len(key) == 1 && key[0].Key == "_id" && key[0].Value != "hashed" {
			continue
		}
		specs = append(specs, slices.DeleteFunc(slices.Clone(index), func(option bson.E) bool {
			return slices.Contains([]string{"expireAfterSeconds", "ns", "v", "background"}, option.Key)
		}))
	}
	return specs
}

func field(document bson.D, name string) any {
	for _, element := range document {
		if element.Key == name {
			return element.Value
		}
	}
	return nil
}

var errDumpChanged = errors.New("the dump has changed since the run began")

func (d *dumped) each(ctx context.Context, visit visitor) error {
	sums := make([]uint32, len(d.sums))
	err := d.dump.Each(func(i int, document bson.Raw) error {
		sums[i] = crc32.Update(sums[i], crc32.IEEETable, document)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if !sound(document, maxLevels) {
			return errDumpChanged
		}
		return visit(d.partOf[i], document)
	})
	if err == nil && !slices.Equal(sums, d.sums) {
		return errDumpChanged
	}
	return err
}

// fresh copies a document under a new id. A sandbox may have the dump's
// indexes, so the copy gets a value of its own in each that is unique.
func (d *dumped) fresh(part int, like bson.Raw, serial int) bson.Raw {
	var document bson.D
	_ = bson.Unmarshal(like, &document) // OpenDump has checked it
	id := objectID(math.MaxUint32, serial)
	for _, index := range d.parts[part].indexSpecs {
		if key, _ := field(index, "key").(bson.D); len(key) > 0 && field(index, "unique") != nil {
			document = withPath(document, key[0].Key, id.Hex())
		}
	}
	raw, _ := bson.Marshal(withPath(withPath(document, "_id", id), dumpSerial, int64(serial)))
	return raw
}

// withPath sets a field by its dotted path, making documents on the way where there are none.
func withPath(document bson.D, path string, value any) bson.D {
	name, rest, nested := strings.Cut(path, ".")
	if nested {
		inner, _ := field(document, name).(bson.D)
		value = withPath(inner, rest, value)
	}
	if i := slices.IndexFunc(document, func(e bson.E) bool { return e.Key == name }); i >= 0 {
		document[i].Value = value
		return document
	}
	return append(document, bson.E{Key: name, Value: value})
}
