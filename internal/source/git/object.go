package git

import (
	"bufio"
	"crypto/sha1"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
)

// A looseObject is streamed from its own file.
type looseObject struct {
	plumbing.MemoryObject // its type and size
	path                  string
}

func readLoose(path string) (plumbing.EncodedObject, error) {
	loose := &looseObject{path: path}
	content, err := loose.Reader()
	if err != nil {
		return nil, err
	}
	return loose, content.Close()
}

func (l *looseObject) Reader() (io.ReadCloser, error) {
	file, err := os.Open(l.path)
	if err != nil {
		return nil, err
	}
	content, err := objfile.NewReader(bufio.NewReader(file))
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	both := readCloser{content, func() error { return errors.Join(content.Close(), file.Close()) }}
	kind, size, err := content.Header()
	if err != nil {
		return nil, errors.Join(err, both.Close())
	}
	l.SetType(kind)
	l.SetSize(size)
	return both, nil
}

// A checkedObject's reader fails on Close unless it gave the content that the
// object's name promises. go-git does not check that.
type checkedObject struct {
	plumbing.EncodedObject
	id   plumbing.Hash
	from *objects
}

func (c checkedObject) Hash() plumbing.Hash { return c.id }

func (c checkedObject) Reader() (io.ReadCloser, error) {
	content, err := c.EncodedObject.Reader()
	if isAbsent(err) { // it was loose, and `git gc` has packed it since
		again, err := c.from.get(c.id)
		if err != nil {
			return nil, err
		}
		return again.Reader()
	}
	if err != nil {
		return nil, fmt.Errorf("object %s %w", c.id, damaged(err))
	}
	name := newObjectName(c.Type(), c.Size())
	return readCloser{io.TeeReader(content, name), func() error {
		defer content.Close()
		if _, err := io.Copy(name, content); err != nil || name.id() != c.id {
			return fmt.Errorf("object %s %w", c.id, damaged(errors.New("its content does not match its name")))
		}
		return nil
	}}, nil
}

type readCloser struct {
	io.Reader
	close func() error
}

func (r readCloser) Close() error { return r.close() }

// An objectName computes Git's name for the content that is written to it.
type objectName struct{ hash.Hash }

func newObjectName(kind plumbing.ObjectType, size int64) objectName {
	name := objectName{sha1.New()}
	fmt.Fprintf(name, "%s %d\x00", kind, size)
	return name
}

func (n objectName) id() plumbing.Hash { return plumbing.Hash(n.Sum(nil)) }

// A decoder is one of go-git's commits or trees.
type decoder interface {
	Decode(plumbing.EncodedObject) error
}

func (o *objects) decode(id plumbing.Hash, into decoder) error {
	found, err := o.get(id)
	if err != nil {
		return err
	}
	if err := into.Decode(found); err != nil {
		return fmt.Errorf("read %s %s: %w", found.Type(), id, err)
	}
	return nil
}

// blob returns a blob's content, or errTooLarge.
func (o *objects) blob(id plumbing.Hash, limit int64) (string, error) {
	found, err := o.get(id)
	if err != nil {
		return "", err
	}
	if found.Size() > limit {
		return "", errTooLarge
	}
	content, err := found.Reader()
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(content)
	return string(text), errors.Join(err, content.Close())
}

var errTooLarge = errors.New("too large")
