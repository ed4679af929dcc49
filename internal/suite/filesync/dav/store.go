package dav

import (
	"context"
	"encoding/xml"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/webdav"
)

// A store is a folder on disk, with the ETags and the properties of its entries
// in memory. As in Nextcloud, a change gives a new ETag to every folder above it,
// so that a client can skip a tree whose ETag it knows.
type store struct {
	webdav.Dir
	mu    sync.Mutex
	root  node
	clock int64 // the latest version given out
}

// A node is what a store remembers of a file or a folder.
type node struct {
	version    int64
	properties map[xml.Name]webdav.Property
	children   map[string]*node
}

func newStore(dir string) *store {
	now := time.Now().UnixNano() // so that no ETag is that of an earlier service
	return &store{Dir: webdav.Dir(dir), root: node{version: now}, clock: now}
}

// find returns the node of name, and makes it if it is new. With touch, it and
// all above it get a new version. The caller holds the lock.
func (s *store) find(name string, touch bool) *node {
	n := &s.root
	if touch {
		s.clock++
		n.version = s.clock
	}
	for part := range strings.FieldsFuncSeq(clean(name), func(r rune) bool { return r == '/' }) {
		if n.children[part] == nil {
			n.adopt(part, &node{version: s.clock})
		}
		if n = n.children[part]; touch {
			n.version = s.clock
		}
	}
	return n
}

func (n *node) adopt(name string, child *node) {
	if n.children == nil {
		n.children = map[string]*node{}
	}
	n.children[name] = child
}

func clean(name string) string { return path.Clean("/" + name) }

func (s *store) etag(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return fmt.Sprintf(`"%x"`, s.find(name, false).version)
}

// change makes a change on disk and, if that succeeds, notes it in memory.
func (s *store) change(onDisk func() error, note func()) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := onDisk()
	if err == nil {
		note()
	}
	return err
}

func (s *store) detach(name string) *node {
	n := s.find(name, false)
	delete(s.find(path.Dir(clean(name)), true).children, path.Base(clean(name)))
	return n
}

func (s *store) Mkdir(ctx context.Context, name string, perm os.FileMode) error {
	return s.change(func() error { return s.Dir.Mkdir(ctx, name, perm) }, func() { s.find(name, true) })
}

func (s *store) RemoveAll(ctx context.Context, name string) error {
	return s.change(func() error { return s.Dir.RemoveAll(ctx, name) }, func() { s.detach(name) })
}

func (s *store) Rename(ctx context.Context, from, to string) error {
	return s.change(func() error { return s.Dir.Rename(ctx, from, to) }, func() {
		s.find(path.Dir(clean(to)), true).adopt(path.Base(clean(to)), s.detach(from))
	})
}

// uploadKey is the context key of the file that holds a PUT's whole body.
type uploadKey struct{}

func (s *store) OpenFile(ctx context.Context, name string, flag int, perm os.FileMode) (webdav.File, error) {
	f := &file{store: s, name: name}
	open := func(flag int) (err error) {
		f.File, err = s.Dir.OpenFile(ctx, name, flag, perm)
		return err
	}
	if flag&os.O_CREATE == 0 {
		return f, open(os.O_RDONLY) // PROPPATCH asks to write, which a folder would refuse
	}
	return f, s.change(func() error {
		upload, ok := ctx.Value(uploadKey{}).(string)
		if !ok {
			return open(flag)
		}
		if err := os.Rename(upload, filepath.Join(string(s.Dir), clean(name))); err != nil {
			return err
		}
		return open(os.O_WRONLY)
	}, func() { s.find(name, true) })
}

// A file is an open entry of a store.
type file struct {
	webdav.File
	store *store
	name  string
}

func (f *file) Stat() (fs.FileInfo, error) {
	info, err := f.File.Stat()
	return tagged{info, f.store.etag(f.name)}, err
}

type tagged struct {
	fs.FileInfo
	etag string
}

func (t tagged) ETag(context.Context) (string, error) { return t.etag, nil }

// DeadProps returns the properties that clients have set. A folder's ETag is
// among them, because package webdav gives a folder none.
func (f *file) DeadProps() (map[xml.Name]webdav.Property, error) {
	info, err := f.File.Stat()
	if err != nil {
		return nil, err
	}
	properties := map[xml.Name]webdav.Property{}
	if name := (xml.Name{Space: "DAV:", Local: "getetag"}); info.IsDir() {
		properties[name] = webdav.Property{XMLName: name, InnerXML: []byte(f.store.etag(f.name))}
	}
	f.store.mu.Lock()
	defer f.store.mu.Unlock()
	maps.Copy(properties, f.store.find(f.name, false).properties)
	return properties, nil
}

func (f *file) Patch(patches []webdav.Proppatch) ([]webdav.Propstat, error) {
	f.store.mu.Lock()
	defer f.store.mu.Unlock()
	n, done := f.store.find(f.name, false), webdav.Propstat{Status: http.StatusOK}
	if n.properties == nil {
		n.properties = map[xml.Name]webdav.Property{}
	}
	for _, patch := range patches {
		for _, p := range patch.Props {
			if n.properties[p.XMLName] = p; patch.Remove {
				delete(n.properties, p.XMLName)
			}
			done.Props = append(done.Props, p)
		}
	}
	return []webdav.Propstat{done}, nil
}
