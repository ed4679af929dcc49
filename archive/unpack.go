package archive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
)

// Unpack writes an archive's files into dir, which it makes if need be. It
// writes nothing unless the archive passes Inspect, and replaces nothing. A
// symlink that leads out of dir is left out, so that no build can read unfrozen
// source through it; it is still in the manifest.
func (s Store) Unpack(ctx context.Context, address, dir string) (Contents, error) {
	if _, err := s.Inspect(ctx, address); err != nil {
		return Contents{}, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return Contents{}, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Contents{}, err
	}
	defer root.Close()
	u := unpacker{root: root, made: map[string]bool{".": true}}
	contents, err := s.read(ctx, address, u.create)
	if errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("%w: unpack into an empty directory, on a case-sensitive disk if two paths differ only in case", err)
	}
	return contents, errors.Join(err, u.dropEscapingLinks())
}

// An unpacker creates each file and directory exclusively. So two names that
// the disk takes for one are an error, and nothing is written through a link.
type unpacker struct {
	root  *os.Root
	made  map[string]bool // directories
	links []string
}

func (u *unpacker) create(e Entry, content func(io.Writer) error) error {
	if err := u.mkdir(path.Dir(e.Path)); err != nil {
		return err
	}
	if e.Symlink {
		return u.link(e.Path, content)
	}
	file, err := u.root.OpenFile(e.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, e.mode())
	if err != nil {
		return err
	}
	return errors.Join(content(file), file.Close())
}

func (u *unpacker) mkdir(dir string) error {
	if u.made[dir] {
		return nil
	}
	u.made[dir] = true
	if err := u.mkdir(path.Dir(dir)); err != nil {
		return err
	}
	return u.root.Mkdir(dir, 0o755)
}

func (u *unpacker) link(name string, content func(io.Writer) error) error {
	var target strings.Builder
	if err := content(&target); err != nil {
		return err
	}
	if err := u.root.Symlink(target.String(), name); err != nil {
		return err
	}
	u.links = append(u.links, name)
	return nil
}

// dropEscapingLinks runs last, since where a link leads depends on the others.
func (u *unpacker) dropEscapingLinks() error {
	var escaping []string
	for _, name := range u.links {
		if _, err := u.root.Stat(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			escaping = append(escaping, name)
		}
	}
	var err error
	for _, name := range escaping {
		err = errors.Join(err, u.root.Remove(name))
	}
	return err
}
