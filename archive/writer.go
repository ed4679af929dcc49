package archive

import (
	"archive/tar"
	"crypto/sha256"
	"hash"
	"io"
	"io/fs"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/argonbench/argonbench/internal/sys/atomicfile"
)

// Two workers keep up with hashing, and each holds a few windows in memory.
var compression = []zstd.EOption{
	zstd.WithEncoderLevel(zstd.SpeedFastest),
	zstd.WithWindowSize(512 << 10),
	zstd.WithConcurrentBlocks(true),
	zstd.WithEncoderConcurrency(2),
}

// A Writer streams one archive into a Store, where it appears on Commit.
type Writer struct {
	tally   *tally
	tar     *tar.Writer
	relay   *relay // from the tar to its address and zstd
	address hash.Hash
	zstd    *zstd.Encoder // nil in the zero Store
	file    atomicfile.File
	err     error // the first failure, after which the archive cannot be committed
}

// Create starts an archive. The caller must Commit or Discard it.
func (s Store) Create() (*Writer, error) {
	w := &Writer{tally: newTally(), address: sha256.New()}
	if s.Dir == "" {
		return w.into(w.address), nil
	}
	var err error
	if w.file, err = atomicfile.Create(s.Dir); err != nil {
		return nil, err
	}
	if w.zstd, err = zstd.NewWriter(w.file, compression...); err != nil {
		w.file.Discard()
		return nil, err
	}
	return w.into(io.MultiWriter(w.address, w.zstd)), nil
}

func (w *Writer) into(out io.Writer) *Writer {
	w.relay = newRelay(out)
	w.tar = tar.NewWriter(w.relay)
	return w
}

// Add appends a file, whose content must be e.Size bytes long. Paths must come
// in byte order.
func (w *Writer) Add(e Entry, content io.Reader) error {
	if w.err == nil {
		w.err = w.add(e, content)
	}
	return w.err
}

func (w *Writer) add(e Entry, content io.Reader) error {
	if err := w.tally.admit(e); err != nil {
		return err
	}
	header := &tar.Header{Format: tar.FormatPAX, Name: e.Path, Mode: int64(e.mode()), ModTime: time.Unix(0, 0)}
	if e.Symlink {
		var target strings.Builder
		if err := w.tally.copy(e, &target, content); err != nil {
			return err
		}
		header.Typeflag, header.Linkname = tar.TypeSymlink, target.String()
		return w.tar.WriteHeader(header)
	}
	header.Typeflag, header.Size = tar.TypeReg, e.Size
	if err := w.tar.WriteHeader(header); err != nil {
		return err
	}
	return w.tally.copy(e, w.tar, content)
}

// Commit ends the archive and makes it durable under its address.
func (w *Writer) Commit() (Contents, error) {
	defer w.Discard()
	if w.err != nil {
		return Contents{}, w.err
	}
	if err := w.tar.Close(); err != nil {
		return Contents{}, err
	}
	if err := w.relay.finish(); err != nil {
		return Contents{}, err
	}
	contents := w.tally.contents(w.address)
	if w.zstd == nil {
		return contents, nil
	}
	if err := w.zstd.Close(); err != nil {
		return Contents{}, err
	}
	return contents, w.file.Commit(contents.Address + extension)
}

// Discard drops the archive, unless it was committed.
func (w *Writer) Discard() {
	w.err = fs.ErrClosed
	_ = w.relay.finish() // before zstd is closed, since it writes there
	if w.zstd != nil {
		_ = w.zstd.Close() // ends its workers
		w.file.Discard()
	}
}

func (e Entry) mode() fs.FileMode {
	switch {
	case e.Symlink:
		return 0o777
	case e.Executable:
		return 0o755
	}
	return 0o644
}
