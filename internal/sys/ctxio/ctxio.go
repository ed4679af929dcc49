// Package ctxio lets a context interrupt a long copy.
package ctxio

import (
	"context"
	"io"
)

// Reader returns a reader that fails with ctx's cause once ctx has ended.
func Reader(ctx context.Context, r io.Reader) io.Reader { return reader{ctx, r} }

type reader struct {
	ctx context.Context
	r   io.Reader
}

func (r reader) Read(p []byte) (int, error) {
	if err := context.Cause(r.ctx); err != nil {
		return 0, err
	}
	return r.r.Read(p)
}
