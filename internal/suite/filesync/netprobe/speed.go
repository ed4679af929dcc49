package netprobe

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/argonbench/argonbench/internal/suite/filesync/dav"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

const (
	fileMiB        = 50
	fileSize       = fileMiB << 20
	cleanupTimeout = 30 * time.Second
)

// A Speed is how fast a service takes and gives a large file.
type Speed struct {
	UploadMiBs   float64 `json:"upload_mib_s"`
	DownloadMiBs float64 `json:"download_mib_s"`
	UploadMS     float64 `json:"upload_ms"`
	DownloadMS   float64 `json:"download_ms"`
}

// SpeedOf returns the speeds that two timings of the 50 MiB file come to.
func SpeedOf(uploadMS, downloadMS float64) Speed {
	return Speed{fileMiB * 1000 / uploadMS, fileMiB * 1000 / downloadMS, uploadMS, downloadMS}
}

// MeasureSpeed uploads a file to the client's folder under a new name,
// downloads it, and deletes it, whatever else happened.
func MeasureSpeed(ctx context.Context, client *dav.Client) (Speed, error) {
	name := dav.NewName() + ".bin"
	speed, err := transfer(ctx, client, name)
	if dav.HasStatus(err, http.StatusPreconditionFailed) {
		return Speed{}, fmt.Errorf("%s is there already, and was left alone: %w", name, err)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
	defer cancel()
	if left := client.Delete(ctx, name); left != nil && !errors.As(err, new(uploadError)) {
		return Speed{}, errors.Join(err, fmt.Errorf("remove %s from the service yourself: %w", name, left))
	}
	return speed, err
}

// An uploadError means that the service never said that it had the file.
type uploadError struct{ error }

func (e uploadError) Unwrap() error { return e.error }

func transfer(ctx context.Context, client *dav.Client, name string) (Speed, error) {
	// A service that wants credentials may hang up on a large body before its
	// answer can be read. This request hears it, and opens the connection.
	if refusal, err := client.Head(ctx); err != nil {
		return Speed{}, uploadError{err}
	} else if refusal != nil && refusal.Status == http.StatusUnauthorized {
		return Speed{}, uploadError{refusal}
	}
	file := vault.Noise(rand.Uint64(), fileSize) // new each time, so no cache or deduplication helps
	var sent, received digest
	_, _ = io.Copy(&sent, file.Open()) // neither end can fail

	began := time.Now()
	if err := client.Put(ctx, name, file.Open(), fileSize); err != nil {
		return Speed{}, uploadError{err}
	}
	uploaded := time.Now()
	if err := client.Get(ctx, name, &received); err != nil {
		return Speed{}, fmt.Errorf("the upload was accepted, but its download failed: %w", err)
	}
	ms := float64(time.Millisecond)
	speed := SpeedOf(float64(uploaded.Sub(began))/ms, float64(time.Since(uploaded))/ms)
	if received != sent {
		return Speed{}, fmt.Errorf("the download differs from the upload (%v came back for %v): the service, or a proxy, changes files", received, sent)
	}
	return speed, nil
}

// A digest identifies a stream, cheaply enough not to slow a timed download.
type digest struct {
	size int64
	crc  uint32
}

func (d *digest) Write(p []byte) (int, error) {
	d.size += int64(len(p))
	d.crc = crc32.Update(d.crc, crc32.IEEETable, p)
	return len(p), nil
}

func (d digest) String() string { return fmt.Sprintf("%d bytes with CRC %08x", d.size, d.crc) }
