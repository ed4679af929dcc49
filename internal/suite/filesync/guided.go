package filesync

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

// A guidedDriver serves a plugin that has only a button. It makes the edits on
// disk, and a person starts and times each sync.
type guidedDriver struct{ plugin }

func (d *guidedDriver) identify(ctx context.Context) (Identity, error) {
	if err := d.checkVaults(); err != nil {
		return Identity{}, err
	}
	var answers []string
	for _, question := range []string{
		"The plugin's name:", "Its version:", "Obsidian's version:",
		"Any other plugins, or settings off their defaults (Enter for none):",
	} {
		answer, err := d.prompter.Line(ctx, question)
		if err != nil {
			return Identity{}, err
		}
		answers = append(answers, d.run.Scrubber.Portable(answer))
	}
	id := Identity{Name: cmp.Or(answers[0], "unnamed plugin"), Version: answers[1], Obsidian: answers[2], Backend: d.backend()}
	if answers[3] != "" {
		id.Deviations = []string{answers[3]}
	}
	return id, nil
}

func (d *guidedDriver) newRound(ctx context.Context, first bool) (*pair, error) {
	p, err := d.newPair(ctx, first)
	if err != nil {
		return nil, err
	}
	p.attach(vault.Disk(p.dirs[vault.Original]), d.sync)
	return p, nil
}

func (d *guidedDriver) sync(ctx context.Context, side vault.Side, n int) (time.Duration, error) {
	task := fmt.Sprintf("Sync the %s.", side)
	switch {
	case n == 0 && side == vault.Original:
		task = "\nUpload: the remote must be empty, and the plugin's size limits off.\n" + task
	case n == 0:
		task = "\nDownload. The ten daily cases follow at once, so turn sync-on-change on in the original now, if it has that.\n" + task
	case side == vault.Original:
		task = fmt.Sprintf("\nCase %d of %d has been applied: %s.\n%s", n, vault.CaseCount, d.config.profile().Cases()[n-1].Name, task)
	}
	return d.prompter.Time(ctx, task)
}
