package filesync

import (
	"context"
	"errors"
	"time"

	"github.com/argonbench/argonbench/internal/suite/filesync/hazard"
	"github.com/argonbench/argonbench/internal/suite/filesync/tool"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

// hazardTimeout is ample for a few notes. A tool may hang in every hazard, and
// -timeout is sized for the whole vault.
const hazardTimeout = 5 * time.Minute

// tryHazards gives each hazard a pair of its own. They are not timed, so the
// network is not slowed.
func (d *launchDriver) tryHazards(ctx context.Context) (results []hazard.Result, err error) {
	for _, h := range hazard.All {
		d.run.Progress.Statusf("%s: %s", d.definition.Name, h.Title)
		p, err := d.newPair(ctx, route{relayed: true})
		if err == nil {
			err = d.open(ctx, p, false)
		}
		if err != nil {
			return nil, err
		}
		result, err := h.Try(ctx, hazardPair{p})
		if err := errors.Join(err, p.close()); err != nil {
			return nil, err
		}
		result.Detail, result.Output = d.run.Scrubber.Portable(result.Detail), d.run.Scrubber.Portable(result.Output)
		results = append(results, result)
	}
	return results, nil
}

// A hazardPair is a pair as a hazard sees it.
type hazardPair struct{ *pair }

func (p hazardPair) Dir(side vault.Side) string { return p.dirs[side] }

func (p hazardPair) Editor(side vault.Side) vault.Editor { return p.devices[side] }

func (p hazardPair) KeepsRunning() bool { return p.keepsRunning }

func (p hazardPair) Sync(ctx context.Context, side vault.Side) (int64, error) {
	ctx, cancel := within(ctx, hazardTimeout)
	defer cancel()
	_, err := p.devices[side].Sync(ctx, tool.Turn{})
	if errors.Is(err, vault.ErrUnlike) {
		err = nil // the tool has nothing more to do, and the hazard judges what it left
	}
	if t := p.remote.traffic(); t != nil {
		return t.Uploaded + t.Downloaded, err
	}
	return hazard.Uncounted, err
}

func (p hazardPair) Stall(n int64) (<-chan struct{}, func()) {
	if p.remote.link == nil {
		return nil, func() {}
	}
	return p.remote.link.Stall(n)
}
