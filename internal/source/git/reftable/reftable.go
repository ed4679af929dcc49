// Package reftable reads the refs of a Git repository that keeps them in
// reftables, which go-git cannot.
package reftable

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/utils/binary"
)

const (
	magic      = "REFT\x01" // version 1, which SHA-1 repositories use
	headerSize = 24
	footerSize = 68
	hashSize   = 20
)

// The kinds of a ref record.
const (
	deleted = iota
	direct
	peeled // a tag's hash, then its target's
	symbolic
)

var errMalformed = errors.New("malformed: run `git refs verify`, or clone again")

// Read returns the refs in a stack of tables. Each value is what a loose ref's
// file would hold: a hash, or "ref: " and another ref's name.
func Read(dir string) (refs map[string]string, err error) {
	const tries = 10
	for range tries { // `git gc` may merge the tables between the list and their reading
		if refs, err = readStack(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return refs, err
}

func readStack(dir string) (map[string]string, error) {
	list, err := os.ReadFile(filepath.Join(dir, "tables.list"))
	if err != nil {
		return nil, err
	}
	refs := map[string]string{}
	for name := range strings.FieldsSeq(string(list)) { // oldest first
		table, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		if err := readTable(table, refs); err != nil {
			return nil, fmt.Errorf("the reftable %s is %w", name, err)
		}
	}
	return refs, nil
}

// readTable reads the ref blocks, which come before those of any other type. A
// block is its type, its length, its records, and a table of 3-byte offsets that
// a 2-byte count ends. The first block's length includes the file's header.
func readTable(table []byte, refs map[string]string) error {
	footer := len(table) - footerSize
	if footer < headerSize || !bytes.HasPrefix(table, []byte(magic)) || !bytes.HasPrefix(table[footer:], table[:headerSize]) {
		return errMalformed
	}
	for rest, at := table[:footer], headerSize; len(rest) > at+4 && rest[at] == 'r'; at = 0 {
		start, end := at+4, bigEndian(rest[at+1:at+4])
		if end < start || end > len(rest) {
			return errMalformed
		}
		offsets := end - 2 - 3*bigEndian(rest[end-2:end])
		if offsets < start {
			return errMalformed
		}
		if err := readRecords(&cursor{data: bytes.NewBuffer(rest[start:offsets])}, refs); err != nil {
			return err
		}
		rest = bytes.TrimLeft(rest[end:], "\x00")
	}
	return nil
}

func readRecords(c *cursor, refs map[string]string) error {
	var name string
	for c.data.Len() > 0 && c.err == nil {
		shared, lengthAndKind := c.number(), c.number()
		if shared < 0 || shared > int64(len(name)) {
			return errMalformed
		}
		name = name[:shared] + string(c.take(lengthAndKind>>3))
		c.number() // when it was written
		switch lengthAndKind & 7 {
		case deleted:
			delete(refs, name)
		case direct:
			refs[name] = hex.EncodeToString(c.take(hashSize))
		case peeled:
			refs[name] = hex.EncodeToString(c.take(hashSize))
			c.take(hashSize)
		case symbolic:
			refs[name] = "ref: " + string(c.take(c.number()))
		default:
			return errMalformed
		}
	}
	return c.err
}

// A cursor reads fields, and remembers whether one was cut short.
type cursor struct {
	data *bytes.Buffer
	err  error
}

func (c *cursor) number() int64 {
	n, err := binary.ReadVariableWidthInt(c.data)
	if err != nil {
		c.err = errMalformed
	}
	return n
}

func (c *cursor) take(n int64) []byte {
	if n < 0 || n > int64(c.data.Len()) {
		c.err = errMalformed
		return nil
	}
	return c.data.Next(int(n))
}

func bigEndian(digits []byte) (n int) {
	for _, digit := range digits {
		n = n<<8 | int(digit)
	}
	return n
}
