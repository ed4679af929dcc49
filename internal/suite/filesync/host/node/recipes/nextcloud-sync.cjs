// Nextcloud Sync 0.7. It always names the remote folder after the vault.

/**
 * @typedef {{ errorCount: number, errors: { path: string, message: string }[] }} Summary
 * @typedef {{ running: boolean, lastSummary: ?Summary }} Engine
 * @typedef {object} Own
 * @property {Engine} syncEngine
 * @property {{ watchOnChangeEnabled: boolean }} settings
 * @property {() => Promise<void>} runSyncNow
 * @typedef {import('obsidian').Plugin & Own} NextcloudSync
 */

const secret = 'nextcloud-password';

/** With sync-on-change, the plugin passes each change on by itself, through one of these. */
const passOn = [
  'syncSingleFile',
  'deleteSingleFile',
  'renameSingleFile',
  'createSingleFolder',
  'deleteSingleFolder',
  'renameSingleFolder',
];
const uploadDelayMS = 2000;

/** @type {import('./recipe.d.ts').Recipe<NextcloudSync>} */
module.exports = {
  deviations: [
    'Its syncs at start-up and every 15 minutes are off, and it syncs on change only in the daily cases.',
    'It relies on the checksums that Nextcloud keeps. On any other service, the built-in one too, it takes edits for conflicts, so its errors there are no verdict on it.',
  ],

  settings: (run) => ({
    serverUrl: run.remote,
    username: run.user,
    passwordSecretId: secret,
    startupSyncDelaySeconds: 0,
    syncIntervalMinutes: 0,
    watchOnChangeEnabled: false,
  }),

  secrets: (run) => ({ [secret]: run.password }),

  async sync(plugin) {
    const before = plugin.syncEngine?.lastSummary;
    await plugin.runSyncNow();
    const summary = plugin.syncEngine?.lastSummary;
    if (!summary || summary === before) throw new Error('Nextcloud Sync did not start a sync');
    const [first] = summary.errors;
    if (first)
      throw new Error(`${summary.errorCount} failed, first ${first.path}: ${first.message}`);
  },

  syncOnChange({ settings, syncEngine }, watcher) {
    settings.watchOnChangeEnabled = true;
    for (const name of passOn) {
      const method = Reflect.get(syncEngine, name).bind(syncEngine);
      Reflect.set(syncEngine, name, (/** @type {string[]} */ ...paths) => {
        watcher.began();
        return method(...paths).then(
          () => watcher.ended(),
          (/** @type {unknown} */ error) => watcher.ended(String(error)),
        );
      });
    }
    return uploadDelayMS;
  },
};
