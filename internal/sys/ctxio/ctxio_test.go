package ctxio

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
)

func TestReadingStopsWithTheCause(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	r, cause := Reader(ctx, strings.NewReader("ab")), errors.New("interrupted")
	if n, err := r.Read(make([]byte, 1)); n != 1 || err != nil {
		t.Fatalf("read %d bytes, with %v", n, err)
	}
	cancel(cause)
	if rest, err := io.ReadAll(r); len(rest) > 0 || !errors.Is(err, cause) {
		t.Errorf("after the end, read %q with %v", rest, err)
	}
}
