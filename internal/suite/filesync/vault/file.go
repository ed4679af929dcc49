package vault

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"io"
	"runtime"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// chunk is small enough for two buffers to stay in a core's cache.
const chunk = 128 * kib

// A File is a recipe for a file's bytes: a body, which is generated or stored on
// disk, and then text. To generate bytes again is much faster than to hash them,
// and tells where a difference is.
type File struct {
	bodySize int64
	seed     uint64
	zeros    bool
	stored   string // the path of the body, if it is not generated
	text     string
	edited   bool // a daily case wrote to it
}

// Text returns a file that holds text.
func Text(text string) File { return File{text: text} }

// Noise returns a file of incompressible bytes, which seed decides.
func Noise(seed uint64, size int64) File { return File{seed: seed, bodySize: size} }

// Size returns the file's length in bytes.
func (f File) Size() int64 { return f.bodySize + int64(len(f.text)) }

// Open returns the file's bytes.
func (f File) Open() io.Reader {
	return io.MultiReader(io.LimitReader(f.source(), f.bodySize), strings.NewReader(f.text))
}

func (f File) source() io.Reader {
	if f.stored != "" {
		return io.NewSectionReader(storedFile(f.stored), 0, f.bodySize)
	}
	if f.zeros {
		return digits{}
	}
	var counter [aes.BlockSize]byte
	binary.BigEndian.PutUint64(counter[:], f.seed)
	return keystream{cipher.NewCTR(block, counter[:])}
}

var (
	block, _  = aes.NewCipher([]byte("argonbench vault")) // fails only on a key of another length
	blank     [chunk]byte
	allDigits = bytes.Repeat([]byte("0"), 4*kib)
)

type keystream struct{ cipher.Stream }

func (k keystream) Read(p []byte) (int, error) {
	n := min(len(p), chunk)
	k.XORKeyStream(p[:n], blank[:n])
	return n, nil
}

type digits struct{}

func (digits) Read(p []byte) (n int, err error) {
	for n < len(p) {
		n += copy(p[n:], allDigits)
	}
	return n, nil
}

// buffers are one worker's scratch space.
type buffers struct{ want, got [chunk]byte }

// inParallel calls do for each name, on up to eight cores, until one fails.
func inParallel(ctx context.Context, names []string, do func(name string, b *buffers) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), 8) {
		group.Go(func() error {
			b := new(buffers)
			for ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= len(names) {
					return nil
				}
				if err := do(names[i], b); err != nil {
					return err
				}
			}
			return context.Cause(ctx)
		})
	}
	return group.Wait()
}
