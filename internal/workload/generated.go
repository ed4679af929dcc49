package workload

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strconv"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"
)

// Generate returns a dataset of that many documents, divided among valid
// shapes by their shares. A document follows from the seed, its collection's
// shape and its number, so a smaller dataset is the beginning of a larger one.
func Generate(shapes []Shape, documents int, seed uint64) *Dataset {
	d := &Dataset{Parts: Divide(shapes, documents), counter: "qty"}
	d.source = numbered{d.Parts, func(buffer []byte, part, i int) bson.Raw {
		r := record{shape: shapes[part], doc: buffer}
		r.random.Seed(seed^uint64(crc32.ChecksumIEEE([]byte(r.shape.Name)))<<32, uint64(i)*goldenRatio)
		return r.build(i)
	}}
	return d
}

const (
	// goldenRatio spreads neighbouring numbers over all 64 bits.
	goldenRatio = 0x9e3779b97f4a7c15
	epoch       = 1_704_067_200 // the start of 2024, in seconds
	yearSeconds = 365 * 24 * 60 * 60
	// lineBytes is more than one line's own fields take.
	lineBytes = 192
	// notesBytes is what an empty "notes" field takes, with the document's last byte.
	notesBytes = len("\x02notes\x00....\x00\x00")
)

var statuses = []string{"delivered", "shipped", "paid", "new", "returned", "cancelled"}

// A record is a document being generated. It resembles an order: a head of
// fixed fields, lines until it is nearly full, and notes to its exact size.
type record struct {
	shape  Shape
	random rand.PCG
	doc    []byte
	size   int
}

// below returns a number from 0 to n-1.
func (r *record) below(n int) int { return int(r.random.Uint64() >> 32 * uint64(n) >> 32) }

// skewed is like below, but favours the low numbers, as real values do.
func (r *record) skewed(n int) int {
	u := float64(r.random.Uint64()>>11) / (1 << 53)
	return int(u * u * u * u * float64(n))
}

func (r *record) build(i int) bson.Raw {
	spread := min(r.shape.Bytes/2, r.shape.Bytes-r.shape.leastBytes())
	r.size = r.shape.Bytes - spread + r.below(2*spread+1)

	var start int32
	start, r.doc = bsoncore.AppendDocumentStart(r.doc)
	r.id(i)
	r.head(i)
	if r.shape.Nesting == 0 {
		for n := 0; r.hasRoom(); n++ {
			r.line(strconv.Itoa(n))
		}
	} else {
		var lines int32
		lines, r.doc = bsoncore.AppendArrayElementStart(r.doc, "lines")
		for n := 0; n == 0 || r.hasRoom(); n++ {
			r.nest(strconv.Itoa(n), r.shape.Nesting)
		}
		r.doc = finish(r.doc, lines)
	}
	r.text("notes", max(0, r.size-len(r.doc)-notesBytes))
	return finish(r.doc, start)
}

func (r *record) hasRoom() bool { return len(r.doc)+lineBytes+16*r.shape.Nesting < r.size }

func (r *record) id(i int) {
	switch r.shape.ID {
	case "objectid":
		r.doc = bsoncore.AppendObjectIDElement(r.doc, "_id", objectID(uint32(epoch+i%yearSeconds), i))
	case "string":
		r.doc = bsoncore.AppendStringElement(r.doc, "_id", fmt.Sprintf("key-%010d", i))
	case "int":
		r.doc = bsoncore.AppendInt64Element(r.doc, "_id", int64(i+1))
	case "uuid":
		id := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, r.random.Uint64()), r.random.Uint64())
		id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80 // version 4
		r.doc = bsoncore.AppendBinaryElement(r.doc, "_id", bson.TypeBinaryUUID, id)
	}
}

func objectID(seconds uint32, serial int) (id bson.ObjectID) {
	binary.BigEndian.PutUint32(id[:], seconds)
	binary.BigEndian.PutUint64(id[4:], uint64(serial))
	return id
}

func (r *record) head(i int) {
	customer := r.skewed(100_000)
	email := vocabulary[customer%len(vocabulary)] + strconv.Itoa(customer) + "@example.com"
	r.doc = bsoncore.AppendInt32Element(r.doc, "customer", int32(customer))
	r.doc = bsoncore.AppendStringElement(r.doc, "email", email)
	r.doc = bsoncore.AppendStringElement(r.doc, "status", statuses[r.skewed(len(statuses))])
	r.doc = bsoncore.AppendDateTimeElement(r.doc, "created", int64(epoch+i%yearSeconds)*1000+int64(r.below(1000)))
	r.doc = bsoncore.AppendDoubleElement(r.doc, "total", float64(r.skewed(200_000))/100)
	r.doc = bsoncore.AppendInt32Element(r.doc, "qty", 0)
	var tags int32
	tags, r.doc = bsoncore.AppendArrayElementStart(r.doc, "tags")
	for n := range r.below(3) {
		r.doc = bsoncore.AppendStringElement(r.doc, strconv.Itoa(n), vocabulary[r.skewed(50)])
	}
	r.doc = finish(r.doc, tags)
}

// nest adds an embedded document of that many levels, with a line at each while there is room.
func (r *record) nest(key string, levels int) {
	var start int32
	start, r.doc = bsoncore.AppendDocumentElementStart(r.doc, key)
	if r.hasRoom() {
		r.line("")
	}
	if levels > 1 {
		r.nest("detail", levels-1)
	}
	r.doc = finish(r.doc, start)
}

// line adds a few fields of several types. The suffix keeps their names apart in a flat document.
func (r *record) line(suffix string) {
	r.doc = bsoncore.AppendInt64Element(r.doc, "product"+suffix, int64(r.skewed(1_000_000)))
	r.doc = bsoncore.AppendInt32Element(r.doc, "count"+suffix, int32(1+r.skewed(20)))
	r.doc = bsoncore.AppendDoubleElement(r.doc, "price"+suffix, float64(r.skewed(2000))/4)
	r.doc = bsoncore.AppendBooleanElement(r.doc, "in_stock"+suffix, r.below(10) > 0)
	r.text("description"+suffix, 16+r.below(48))
}

// text adds a string of words, of exactly that length.
func (r *record) text(key string, length int) {
	r.doc = bsoncore.AppendInt32(bsoncore.AppendHeader(r.doc, bsoncore.TypeString, key), int32(length+1))
	end := len(r.doc) + length
	for len(r.doc) < end {
		r.doc = append(append(r.doc, vocabulary[r.skewed(len(vocabulary))]...), ' ')
	}
	r.doc = append(r.doc[:end], 0)
}

// vocabulary is made-up words, the short ones first.
var vocabulary = func() []string {
	syllables := []string{"ka", "re", "to", "min", "su", "el", "an", "dor", "pi", "ver", "no", "sha", "li", "qu", "ber", "os"}
	words := make([]string, 4096)
	for i := range words {
		for n := i + len(syllables); n > 0; n /= len(syllables) {
			words[i] += syllables[n%len(syllables)]
		}
	}
	return words
}()
