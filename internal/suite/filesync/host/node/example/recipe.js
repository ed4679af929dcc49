/** @type {import('../recipes/recipe.d.ts').Recipe<import('./main.js')>} */
module.exports = {
  settings: (run) => ({ url: run.remote, user: run.user, password: run.password }),

  sync: (plugin) => plugin.sync(),

  syncOnChange(plugin, watcher) {
    plugin.settings.syncOnChange = true;
    plugin.status.on('started', () => watcher.began());
    plugin.status.on('ended', (error) => watcher.ended(error ? String(error) : undefined));
    return plugin.settings.delayMS;
  },
};
