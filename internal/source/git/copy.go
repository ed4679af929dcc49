package git

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"golang.org/x/sys/unix"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/sys/ctxio"
)

// clockTick is the coarsest step of a file system's timestamps. A second write
// within one step of the first may leave them as they were.
const clockTick = 2 * time.Second

// copyTo archives the surveyed files, and returns the versions that it read.
func (s *survey) copyTo(ctx context.Context, w *archive.Writer) (tree, error) {
	frozen := make(tree, len(s.files))
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		file := s.files[name]
		id, err := s.read(ctx, name, func(content io.Reader) error {
			return w.Add(entryFor(name, file.mode, file.size), content)
		})
		if err != nil {
			return nil, err
		}
		frozen[name] = version{id, file.mode}
	}
	return frozen, nil
}

// read gives a surveyed file's content to use, and returns Git's name for it.
func (s *survey) read(ctx context.Context, name string, use func(io.Reader) error) (plumbing.Hash, error) {
	content, err := s.open(name)
	if isAbsent(err) {
		return plumbing.ZeroHash, edited(strconv.Quote(name))
	}
	if err != nil {
		return plumbing.ZeroHash, unreadable(name, err)
	}
	defer content.Close()
	blob := newObjectName(plumbing.BlobObject, s.files[name].size)
	err = use(io.TeeReader(ctxio.Reader(ctx, content), blob))
	return blob.id(), err
}

func (s *survey) open(name string) (io.ReadCloser, error) {
	if s.files[name].isLink {
		target, err := os.Readlink(s.root + name)
		return io.NopCloser(strings.NewReader(target)), err
	}
	// The file may have become a symlink or a FIFO since the survey.
	return os.OpenFile(s.root+name, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
}

// reread copies a file to out, and fails unless it is still what was frozen.
func (s *survey) reread(ctx context.Context, name string, frozen version, out io.Writer) error {
	id, err := s.read(ctx, name, func(content io.Reader) error {
		_, err := io.Copy(out, io.LimitReader(content, s.files[name].size))
		return err
	})
	if err == nil && id != frozen.id {
		return edited(strconv.Quote(name))
	}
	return err
}

// confirm fails if the checkout is no longer as it was surveyed and frozen.
func (r *Repo) confirm(ctx context.Context, before *survey, frozen tree, skipDirs []string) error {
	if err := r.refresh(); err != nil {
		return err
	}
	after, err := r.survey(ctx, skipDirs)
	switch {
	case err != nil:
		return err
	case after.head != before.head:
		return edited("HEAD")
	case !maps.EqualFunc(after.index, before.index, staged.same):
		return edited("the index")
	}
	if names := differing(before.files, after.files); len(names) > 0 {
		return edited(strconv.Quote(names[0]))
	}
	for name, file := range frozen {
		if before.files[name].changed > before.began.Add(-clockTick).UnixNano() {
			if err := before.reread(ctx, name, file, io.Discard); err != nil {
				return err
			}
		}
	}
	return nil
}

func edited(what string) error {
	return fmt.Errorf("%s changed while the checkout was being frozen: try again once nothing is writing to it, or name a revision with -ref", what)
}

// differing returns the sorted paths that a and b do not hold alike.
func differing[V comparable](a, b map[string]V) []string {
	var names []string
	for name, value := range a {
		if other, ok := b[name]; !ok || other != value {
			names = append(names, name)
		}
	}
	for name := range b {
		if _, ok := a[name]; !ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
