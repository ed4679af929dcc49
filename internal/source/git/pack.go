package git

import (
	"errors"
	"io"
	"math"
	"os"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// openPack opens a pack that stays readable even if `git gc` then deletes it.
func openPack(dir, name string, objectCache cache.Object) (*packfile.Packfile, error) {
	indexFile, err := os.Open(dir + name + ".idx")
	if err != nil {
		return nil, err
	}
	defer indexFile.Close()
	disk := osfs.New(dir)
	file, err := disk.Open(name + ".pack")
	if err != nil {
		return nil, err
	}
	index := idxfile.NewMemoryIndex()
	if err := idxfile.NewDecoder(indexFile).Decode(index); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return packfile.NewPackfileWithCache(index, heldPack{disk, file}, file, objectCache, streamedSize), nil
}

// go-git opens a pack again, by its name, for each object that it reads. A
// heldPack gives it the file that is open already.
type heldPack struct {
	billy.Filesystem
	file billy.File
}

func (h heldPack) Open(string) (billy.File, error) {
	return packView{h.file, io.NewSectionReader(h.file, 0, math.MaxInt64)}, nil
}

// A packView reads a shared file from a position of its own.
type packView struct {
	billy.File
	own io.ReadSeeker
}

func (v packView) Read(p []byte) (int, error) { return v.own.Read(p) }

func (v packView) Seek(offset int64, whence int) (int64, error) { return v.own.Seek(offset, whence) }

func (v packView) Close() error { return nil }
