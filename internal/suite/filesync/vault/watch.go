package vault

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	// listEvery is the longest pause between two listings of the whole vaults.
	listEvery = time.Second
	// lookEvery is the shortest pause between two looks at one entry.
	lookEvery = 2 * time.Millisecond
)

// ErrUnlike says that two vaults have stopped changing, and still differ.
var ErrUnlike = errors.New("the vaults have stopped changing, and still differ")

// A Watch follows two vaults that a running tool keeps alike.
type Watch struct {
	Dirs [2]string
	// Patience is how long the vaults may differ while nothing in them changes.
	Patience time.Duration

	last   [2]snapshot
	gaveUp bool
}

// AwaitAlike returns the moment at which both vaults were seen to hold the same
// names and bytes, dot entries aside. That moment is late by at most one listing,
// and leaves out the reading of the bytes. If its patience runs out it returns ErrUnlike.
func (w *Watch) AwaitAlike(ctx context.Context) (time.Time, error) {
	changed := time.Now()
	for ctx.Err() == nil {
		now := w.list()
		seen, unlike := time.Now(), now[0].differences(now[1])
		if len(unlike) == 0 {
			unlike = w.otherContent(ctx, now[0])
		}
		if len(unlike) == 0 && w.stillShows(now) && ctx.Err() == nil {
			w.gaveUp = false
			return seen, nil
		}
		if !maps.Equal(now[0], w.last[0]) || !maps.Equal(now[1], w.last[1]) {
			w.last, w.gaveUp, changed = now, false, seen
		} else if w.gaveUp || seen.Sub(changed) > w.Patience {
			w.gaveUp = true
			return seen, ErrUnlike
		}
		w.follow(ctx, unlike)
	}
	return time.Now(), context.Cause(ctx)
}

// An unlikeEntry is a name under which the vaults differ.
type unlikeEntry struct {
	name      string
	inContent bool // and not in type or size
}

// follow waits until the entries look alike, or the next listing is due. It looks
// at one at a time, which takes the tool far less of the CPU than listing would.
func (w *Watch) follow(ctx context.Context, unlike []unlikeEntry) {
	ctx, cancel := context.WithTimeout(ctx, listEvery)
	defer cancel()
	for len(unlike) > 0 && ctx.Err() == nil {
		began := time.Now()
		a, b := w.paths(unlike[0].name)
		if entryAt(a).shape == entryAt(b).shape && (!unlike[0].inContent || sameBytes(a, b, new(buffers))) {
			unlike = unlike[1:]
			continue
		}
		select {
		case <-time.After(max(lookEvery, 4*time.Since(began))):
		case <-ctx.Done():
		}
	}
}

func (w *Watch) paths(name string) (a, b string) {
	return filepath.Join(w.Dirs[0], name), filepath.Join(w.Dirs[1], name)
}

// otherContent returns a file whose bytes differ between the vaults, if there is one.
func (w *Watch) otherContent(ctx context.Context, entries snapshot) []unlikeEntry {
	scratch := new(buffers)
	for name, e := range entries {
		if a, b := w.paths(name); !e.hidden && e.kind.IsRegular() && ctx.Err() == nil && !sameBytes(a, b, scratch) {
			return []unlikeEntry{{name, true}}
		}
	}
	return nil
}

// stillShows reports whether no visible entry has changed since a listing.
func (w *Watch) stillShows(before [2]snapshot) bool {
	now := w.list()
	return maps.Equal(now[0].visible(), before[0].visible()) && maps.Equal(now[1].visible(), before[1].visible())
}

func (w *Watch) list() [2]snapshot { return [2]snapshot{snapshotOf(w.Dirs[0]), snapshotOf(w.Dirs[1])} }

// A snapshot lists a vault while a tool is changing it. It holds dot entries too,
// because a growing temporary file shows that the tool is still at work.
type snapshot map[string]entry

type entry struct {
	shape
	modified int64 // of a file
	hidden   bool
}

// A shape is what two vaults must agree on, besides the bytes.
type shape struct {
	exists bool
	kind   fs.FileMode
	size   int64
}

func snapshotOf(dir string) snapshot {
	s := snapshot{}
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { // entries come and go
		if e, name := entryAt(path), path[len(dir):]; e.exists && name != "" {
			e.hidden = strings.Contains(name, "/.")
			s[name] = e
		}
		return nil
	})
	return s
}

func entryAt(path string) (e entry) {
	if info, err := os.Lstat(path); err == nil {
		if e.exists, e.kind = true, info.Mode().Type(); e.kind.IsRegular() {
			e.size, e.modified = info.Size(), info.ModTime().UnixNano()
		}
	}
	return e
}

func (s snapshot) visible() snapshot {
	shown := maps.Clone(s)
	maps.DeleteFunc(shown, func(_ string, e entry) bool { return e.hidden })
	return shown
}

func (s snapshot) differences(other snapshot) (unlike []unlikeEntry) {
	for name, e := range s {
		if !e.hidden && e.shape != other[name].shape {
			unlike = append(unlike, unlikeEntry{name: name})
		}
	}
	for name, e := range other {
		if !e.hidden && !s[name].exists {
			unlike = append(unlike, unlikeEntry{name: name})
		}
	}
	return unlike
}

// sameBytes reports whether two files can be read, and are equal.
func sameBytes(a, b string, scratch *buffers) bool {
	first, firstErr := os.Open(a)
	if firstErr != nil {
		return false
	}
	defer first.Close()
	second, secondErr := os.Open(b)
	if secondErr != nil {
		return false
	}
	defer second.Close()
	for firstErr == nil && secondErr == nil {
		var n, m int
		n, firstErr = io.ReadFull(first, scratch.want[:])
		m, secondErr = io.ReadFull(second, scratch.got[:])
		if !bytes.Equal(scratch.want[:n], scratch.got[:m]) {
			return false
		}
	}
	ended := func(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }
	return ended(firstErr) && ended(secondErr)
}
