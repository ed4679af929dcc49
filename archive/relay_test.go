package archive

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"
)

func TestARelayPassesOnEveryByteInOrder(t *testing.T) {
	sent := make([]byte, 3*relayChunk+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(sent)
	for _, size := range []int{1000, relayChunk, 2*relayChunk + 1} {
		var received bytes.Buffer
		r := newRelay(&received)
		for piece := range slices.Chunk(sent, size) {
			if _, err := r.Write(piece); err != nil {
				t.Fatal(err)
			}
		}
		if err := r.finish(); err != nil || !bytes.Equal(received.Bytes(), sent) {
			t.Errorf("in writes of %d bytes: got %d bytes that are not the %d sent (%v)", size, received.Len(), len(sent), err)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestARelayReportsAFailedWrite(t *testing.T) {
	for size, failsAtOnce := range map[int]bool{1: false, 3 * relayChunk: true} {
		r := newRelay(fullDisk{})
		if _, err := r.Write(make([]byte, size)); errors.Is(err, syscall.ENOSPC) != failsAtOnce {
			t.Errorf("a write of %d bytes gave %v", size, err)
		}
		for range 2 {
			if err := r.finish(); !errors.Is(err, syscall.ENOSPC) {
				t.Errorf("after %d bytes, finishing gave %v", size, err)
			}
		}
	}
}
