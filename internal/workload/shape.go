package workload

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/sys/spelling"
)

// A Shape describes a collection to generate.
type Shape struct {
	Name string `json:"name"`
	// Share is its part of the size, against the other collections' shares.
	Share int `json:"share"`
	// ID is one of IDTypes.
	ID string `json:"id"`
	// Bytes is the mean BSON size of a document.
	Bytes int `json:"bytes"`
	// Nesting is the levels of embedded documents; 0 is flat.
	Nesting int `json:"nesting"`
	// Indexes are lists of IndexFields, such as "status,-created"; a minus descends.
	Indexes []string `json:"indexes,omitempty"`
}

var (
	// IDTypes are the types that a generated _id can have.
	IDTypes = []string{"objectid", "string", "int", "uuid"}
	// IndexFields are the fields that every generated document has.
	IndexFields = []string{"customer", "email", "status", "created", "total", "qty", "tags"}

	collectionName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,39}$`)
)

const (
	maxShare   = 1000
	maxNesting = 20
	maxIndexes = 63 // MongoDB's limit, less that of _id
	// The largest document is half as large again, and a log record may hold two versions of it.
	maxBytes = 4 << 20
)

// DefaultShape has the values that a shape takes unless it is given others.
func DefaultShape() Shape { return Shape{Share: 1, ID: "objectid", Bytes: 1024, Nesting: 1} }

// leastBytes is room for the fields that every document has, and for empty levels of nesting.
func (s Shape) leastBytes() int { return 256 + 16*s.Nesting }

// A KeyError names the key of a table in the configuration whose value cannot be run.
type KeyError struct{ Key, Problem string }

func (e *KeyError) Error() string { return e.Key + " " + e.Problem }

// Within returns a *KeyError if a key's value is out of its range.
func Within(key string, value, least, most int) error {
	if value < least || value > most {
		return &KeyError{key, fmt.Sprintf("must be from %d to %d, not %d", least, most, value)}
	}
	return nil
}

// Validate returns a *KeyError for the first value that cannot be generated.
func (s Shape) Validate() error {
	switch {
	case !collectionName.MatchString(s.Name):
		return &KeyError{"name", fmt.Sprintf("must be a letter and up to 39 more letters, digits, _ or -, not %q", s.Name)}
	case !slices.Contains(IDTypes, s.ID):
		return &KeyError{"id", "cannot be " + spelling.Unknown(s.ID, IDTypes)}
	case len(s.Indexes) > maxIndexes:
		return &KeyError{"indexes", fmt.Sprintf("may be %d at most", maxIndexes)}
	}
	_, indexErr := s.indexSpecs()
	return cmp.Or(
		Within("share", s.Share, 1, maxShare),
		Within("nesting", s.Nesting, 0, maxNesting),
		Within("bytes", s.Bytes, s.leastBytes(), maxBytes),
		indexErr,
	)
}

// Divide shares a number of documents among valid shapes.
func Divide(shapes []Shape, documents int) (parts []Part) {
	shares := 0
	for _, shape := range shapes {
		shares += shape.Share
	}
	for _, shape := range shapes {
		count := documents * shape.Share / shares
		documents, shares = documents-count, shares-shape.Share
		specs, _ := shape.indexSpecs() // Validate has seen to it
		parts = append(parts, Part{
			Name: shape.Name, Documents: count, Bytes: int64(count) * int64(shape.Bytes),
			Indexes: len(specs), indexSpecs: specs,
		})
	}
	return parts
}

func (s Shape) indexSpecs() (specs []bson.D, err error) {
	var names []string
	for _, index := range s.Indexes {
		var key bson.D
		var name []string
		for field := range strings.SplitSeq(index, ",") {
			field, descends := strings.CutPrefix(strings.TrimSpace(field), "-")
			if !slices.Contains(IndexFields, field) {
				return nil, &KeyError{"indexes", "cannot use the field " + spelling.Unknown(field, IndexFields)}
			} else if slices.Contains(name, field) {
				return nil, &KeyError{"indexes", fmt.Sprintf("have the field %s twice in %q", field, index)}
			}
			direction := 1
			if descends {
				direction = -1
			}
			key, name = append(key, bson.E{Key: field, Value: direction}), append(name, field, fmt.Sprint(direction))
		}
		joined := strings.Join(name, "_")
		if slices.Contains(names, joined) {
			return nil, &KeyError{"indexes", fmt.Sprintf("have %q twice", index)}
		}
		names, specs = append(names, joined), append(specs, bson.D{{Key: "key", Value: key}, {Key: "name", Value: joined}})
	}
	return specs, nil
}
