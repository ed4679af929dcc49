package bench

import (
	"context"
	"fmt"
	"time"
)

// audit sets smoke with the short audit beside smoke without it.
func audit(ctx context.Context, s *session) error {
	const mostAdded = 3 * time.Second
	smoke := func(flag string) timed {
		return func() (time.Duration, error) {
			took, _, err := run(ctx, s.private("smoke", "-engine=baseline", flag))
			return took, err
		}
	}
	if _, err := smoke("-audit=false")(); err != nil { // to warm the caches
		return err
	}
	with, without, err := medians(smoke("-audit=true"), smoke("-audit=false"))
	if err != nil {
		return err
	}
	added := with - without
	measured := fmt.Sprintf("%.2f (%.2f s / %.2f s), %.2f s more", with.Seconds()/without.Seconds(), with.Seconds(), without.Seconds(), added.Seconds())
	s.row("`smoke`, against `smoke -audit=false`", measured, fmt.Sprintf("%.0f s more", mostAdded.Seconds()), added <= mostAdded)
	return nil
}
