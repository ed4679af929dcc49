package archive

import (
	"bufio"
	"cmp"
	"io"

	"golang.org/x/sync/errgroup"
)

// Each chunk is a hand-over, for which one side may have to wait.
const relayChunk = 4 << 20

// A relay passes what is written to it on to another writer, in a goroutine of
// its own. Every byte of an archive is hashed three times, and on a CPU with no
// SHA instructions that is about half the work: a relay gives some to a second core.
type relay struct {
	*bufio.Writer
	pipe   *io.PipeWriter
	worker errgroup.Group
}

func newRelay(out io.Writer) *relay {
	from, to := io.Pipe()
	r := &relay{Writer: bufio.NewWriterSize(to, relayChunk), pipe: to}
	r.worker.Go(func() error {
		_, err := io.CopyBuffer(out, from, make([]byte, relayChunk))
		from.CloseWithError(err) // so that the next write fails, and does not wait
		return err
	})
	return r
}

// finish returns once everything has been passed on. It may be called again.
func (r *relay) finish() error {
	flushed := r.Flush()
	r.pipe.Close()
	return cmp.Or(r.worker.Wait(), flushed)
}
