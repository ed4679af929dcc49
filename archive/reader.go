package archive

import (
	"archive/tar"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/argonbench/argonbench/internal/sys/ctxio"
)

// maxHeader bounds the tar headers and padding between two files' contents.
const maxHeader = 4 * maxPath

var addressPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

// Inspect reads an archive through, and returns what it holds. It fails unless
// the archive is well formed, within the limits, and has that address.
func (s Store) Inspect(ctx context.Context, address string) (Contents, error) {
	return s.read(ctx, address, func(_ Entry, content func(io.Writer) error) error {
		return content(io.Discard)
	})
}

// A visitor is given each entry, and calls content once to have it copied.
type visitor func(e Entry, content func(io.Writer) error) error

func (s Store) read(ctx context.Context, address string, visit visitor) (Contents, error) {
	if !addressPattern.MatchString(address) {
		return Contents{}, fmt.Errorf("%.80q is not an archive's address, which is 64 lower-case hex digits", address)
	}
	file, err := openRegular(s.Path(address))
	if err != nil {
		return Contents{}, err
	}
	defer file.Close()
	contents, err := decode(ctxio.Reader(ctx, file), visit)
	if err == nil && contents.Address != address {
		err = fmt.Errorf("its content does not match its name: the tar's SHA-256 is %s", contents.Address)
	}
	if err != nil {
		return Contents{}, fmt.Errorf("%s: %w", filepath.Base(file.Name()), err)
	}
	return contents, nil
}

func decode(compressed io.Reader, visit visitor) (Contents, error) {
	plain, err := zstd.NewReader(compressed, zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderMaxMemory(maxWindow))
	if err != nil {
		return Contents{}, err
	}
	defer plain.Close()
	address, tally := sha256.New(), newTally()
	if err := readTar(io.TeeReader(plain, address), tally, visit); err != nil {
		if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
			err = fmt.Errorf("its zstd window is past the limit of %d MiB", maxWindow>>20)
		}
		return Contents{}, err
	}
	if _, err := io.ReadFull(plain, make([]byte, 1)); !errors.Is(err, io.EOF) {
		return Contents{}, errors.New("it is damaged, or has data after the end of its tar")
	}
	return tally.contents(address), nil
}

func readTar(stream io.Reader, tally *tally, visit visitor) error {
	allowed := &io.LimitedReader{R: stream}
	files := tar.NewReader(allowed)
	for {
		allowed.N = maxHeader
		header, err := files.Next()
		switch {
		case allowed.N == 0:
			return fmt.Errorf("a tar header is past the limit of %d bytes", maxHeader)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("it is not a whole zstd-compressed tar: %w", err)
		}
		e, content, err := entryOf(header, files)
		if err != nil {
			return err
		}
		if err := tally.admit(e); err != nil {
			return err
		}
		allowed.N = e.Size
		if err := visit(e, func(out io.Writer) error { return tally.copy(e, out, content) }); err != nil {
			return err
		}
	}
}

func entryOf(header *tar.Header, body io.Reader) (Entry, io.Reader, error) {
	switch header.Typeflag {
	case tar.TypeReg:
		return Entry{Path: header.Name, Size: header.Size, Executable: header.Mode&0o100 != 0}, body, nil
	case tar.TypeSymlink:
		return Entry{Path: header.Name, Size: int64(len(header.Linkname)), Symlink: true}, strings.NewReader(header.Linkname), nil
	}
	return Entry{}, nil, fmt.Errorf("%.200q is neither a file nor a symlink", header.Name)
}

// openRegular opens a file, but not a symlink, nor a FIFO, which would block.
func openRegular(path string) (*os.File, error) {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", filepath.Base(path))
	}
	return os.Open(path)
}
