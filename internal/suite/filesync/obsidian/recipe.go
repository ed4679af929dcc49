package obsidian

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/argonbench/argonbench/internal/suite/filesync/host"
)

// withRecipe returns statements that define plugin and recipe. The app runs the same recipes
// as the headless host.
func withRecipe(id string) string {
	return fmt.Sprintf("const plugin = app.plugins.plugins[%s], recipe = %s;",
		literal(id), exportsOf(host.Recipe(id)))
}

// exportsOf returns an expression for what a CommonJS file exports.
func exportsOf(source []byte) string {
	return fmt.Sprintf("(module => (new Function('module', %s)(module), module.exports))({})",
		literal(string(source)))
}

// askRecipe returns the value of an expression of plugin and recipe that is safe to repeat.
func (v *Vault) askRecipe(ctx context.Context, id, expression string) (string, error) {
	return v.eval(ctx, fmt.Sprintf("(() => { %s return %s })()", withRecipe(id), expression))
}

// RemoteFolder returns the folder on the remote that a supported plugin syncs this vault with.
func (v *Vault) RemoteFolder(ctx context.Context, id string) (string, error) {
	return v.askRecipe(ctx, id, "'/' + recipe.remoteFolder(plugin).split('/').filter(Boolean).join('/')")
}

// SyncsOnChange reports whether SyncOnChange can be used with a supported plugin.
func (v *Vault) SyncsOnChange(ctx context.Context, id string) (bool, error) {
	answer, err := v.askRecipe(ctx, id, "'stopSyncOnChange' in recipe")
	return answer == "true", err
}

// Sync starts a sync in a supported plugin, and returns how long it took.
func (v *Vault) Sync(ctx context.Context, id string) (time.Duration, error) {
	return v.run(ctx, withRecipe(id)+" began = performance.now(); await recipe.sync(plugin)")
}

// SyncOnChange turns sync-on-change on for the length of an edit, and returns how long the
// syncs ran that the plugin started by itself.
func (v *Vault) SyncOnChange(ctx context.Context, id string, edit func(context.Context) error) (took time.Duration, err error) {
	defer func() { // left on, it would pass the clearing of the vault on to the remote
		_, stopErr := v.askRecipe(context.WithoutCancel(ctx), id, "recipe.stopSyncOnChange(plugin)")
		err = cmp.Or(err, stopErr)
	}()
	_, err = v.run(ctx, fmt.Sprintf(`%s
		const own = window.argonbenchOwnSyncs = new (%s)();
		own.delayMS = recipe.syncOnChange(plugin, own)`, withRecipe(id), exportsOf(host.OwnSyncs())))
	if err == nil {
		err = edit(ctx)
	}
	if err != nil {
		return 0, err
	}
	return v.run(ctx, "return window.argonbenchOwnSyncs.measure()")
}
