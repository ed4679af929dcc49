package obsidian

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Supported lists the plugins whose sync can be started and awaited. Nextcloud Sync has a
// recipe too, but needs two vaults of one name, which the interface cannot tell apart.
func Supported() []string { return []string{"remotely-save", "sync-engine"} }

// A Plugin is a community plugin.
type Plugin struct {
	ID      string `json:"id"`
	Version string `json:"version"`
}

// Plugin returns the enabled sync plugin with that id, or with an empty id the
// only one. It also lists the other plugins that are installed.
func (v *Vault) Plugin(ctx context.Context, id string) (found Plugin, others []string, err error) {
	enabled, err := v.plugins(ctx, "plugins:enabled")
	if err != nil {
		return found, nil, err
	}
	enabled = slices.DeleteFunc(enabled, func(p Plugin) bool { return !slices.Contains(Supported(), p.ID) })
	switch {
	case len(enabled) > 1:
		return found, nil, fmt.Errorf("%s and %s are both enabled in %s, and would sync each other's work: remove one", enabled[0].ID, enabled[1].ID, v.dir)
	case len(enabled) == 0:
		return found, nil, fmt.Errorf("neither %s is enabled in %s: enable one, or use -tool guided for another plugin", strings.Join(Supported(), " nor "), v.dir)
	case id != "" && enabled[0].ID != id:
		return found, nil, fmt.Errorf("%s has %s enabled, not %s", v.dir, enabled[0].ID, id)
	}
	installed, err := v.plugins(ctx, "plugins")
	for _, p := range installed {
		if p.ID != enabled[0].ID {
			others = append(others, p.ID)
		}
	}
	return enabled[0], others, err
}

func (v *Vault) plugins(ctx context.Context, command string) ([]Plugin, error) {
	out, err := v.ask(ctx, command, "filter=community", "versions", "format=json")
	start := strings.Index("\n"+out, "\n[")
	if err != nil || start < 0 { // with no plugins it prints a sentence
		return nil, err
	}
	var plugins []Plugin
	if err := json.Unmarshal([]byte(out[start:]), &plugins); err != nil {
		return nil, fmt.Errorf("obsidian %s printed %q: %w", command, out, err)
	}
	return plugins, nil
}
