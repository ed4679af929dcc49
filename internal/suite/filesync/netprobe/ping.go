// Package netprobe measures the way to a service: its ping and its speed.
package netprobe

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/argonbench/argonbench/internal/suite/filesync/dav"
)

// PingCount is the number of requests in a ping.
const PingCount = 20

const (
	dropped     = 2 // from each end
	pingTimeout = 30 * time.Second
)

// A Ping is the time that a service takes to answer.
type Ping struct {
	MeanMS    float64   `json:"mean_ms"`
	SamplesMS []float64 `json:"samples_ms"` // all of them, in the order taken
	// Warning says if the answers came from something in front of the files.
	Warning string `json:"warning,omitempty"`
}

// MeasurePing times HEAD requests, one after another. Any status counts.
func MeasurePing(ctx context.Context, client *dav.Client) (Ping, error) {
	var ping Ping
	for range PingCount {
		ctx, cancel := context.WithTimeoutCause(ctx, pingTimeout, errors.New("no answer in "+pingTimeout.String()))
		began := time.Now()
		refusal, err := client.Head(ctx)
		took := time.Since(began)
		cancel()
		if err != nil {
			return Ping{}, err
		}
		if refusal != nil && refusal.AtTheDoor() {
			ping.Warning = refusal.Error()
		}
		ping.SamplesMS = append(ping.SamplesMS, float64(took)/float64(time.Millisecond))
	}
	ping.MeanMS = TrimmedMean(ping.SamplesMS)
	return ping, nil
}

// TrimmedMean returns the mean of all but the two slowest and the two fastest
// of PingCount samples.
func TrimmedMean(samples []float64) float64 {
	kept := slices.Sorted(slices.Values(samples))[dropped : len(samples)-dropped]
	sum := 0.0
	for _, sample := range kept {
		sum += sample
	}
	return sum / float64(len(kept))
}
