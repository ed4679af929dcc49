// A small two-way sync over WebDAV. It is an example and a test subject: keep no notes with it.

const { Events, Plugin, TFile, arrayBufferToHex, debounce, requestUrl } = require('obsidian');

/** @typedef {Map<string, string>} Versions The version of each path on one side. */
/** @typedef {Record<string, { here?: string, there?: string }>} Synced Both, as last synced. */

const folder = 'folder'; // the version of any folder

module.exports = class ExampleSync extends Plugin {
  settings = {
    url: '',
    user: '',
    password: '',
    /** Goes by a file's size and time, not its content, and so misses some edits. */
    trustTimes: false,
    syncOnChange: false,
    delayMS: 100,
  };
  /** Raises 'started' and 'ended', the second with the error if there was one. */
  status = new Events();
  #lastSync = Promise.resolve();

  async onload() {
    Object.assign(this.settings, await this.loadData());
    this.addCommand({ id: 'sync-now', name: 'Sync now', callback: () => this.sync() });
    const syncSoon = debounce(() => this.sync(), this.settings.delayMS, true);
    const changed = () => this.settings.syncOnChange && syncSoon();
    this.registerEvent(this.app.vault.on('create', changed));
    this.registerEvent(this.app.vault.on('modify', changed));
    this.registerEvent(this.app.vault.on('delete', changed));
    this.registerEvent(this.app.vault.on('rename', changed));
  }

  /** Syncs, once any earlier sync has ended. */
  sync() {
    this.status.trigger('started');
    const syncing = this.#lastSync.then(() => this.#reconcile());
    const ended = (/** @type {unknown} */ error) => this.status.trigger('ended', error);
    this.#lastSync = syncing.then(ended, ended);
    return syncing;
  }

  async #reconcile() {
    const [here, there] = await Promise.all([this.#listHere(), this.#listThere('', new Map())]);
    /** @type {Synced} */
    const synced = this.app.loadLocalStorage('synced') ?? {};
    const paths = [...new Set([...here.keys(), ...there.keys(), ...Object.keys(synced)])].sort();
    const gone = [];
    for (const path of paths) {
      const now = { here: here.get(path), there: there.get(path) };
      const newHere = now.here && now.here !== synced[path]?.here;
      const newThere = now.there && now.there !== synced[path]?.there;
      if (newHere && newThere) await this.#keepBoth(path, now.here === folder);
      if (newThere) now.here = await this.#pull(path, now.there === folder);
      else if (newHere) now.there = await this.#push(path, now.here === folder);
      else if (!now.here || !now.there) gone.unshift(path); // a folder comes after its files
      synced[path] = now;
    }
    for (const path of gone) {
      const inUse = Object.keys(synced).some((other) => other.startsWith(`${path}/`));
      if (!inUse && here.has(path)) await this.app.vault.adapter.trashLocal(path);
      if (!inUse && there.has(path)) await this.#ask('DELETE', path);
      delete synced[path];
    }
    this.app.saveLocalStorage('synced', synced);
  }

  /** @returns {Promise<Versions>} */
  async #listHere() {
    const versions = new Map();
    for (const { path } of this.app.vault.getAllLoadedFiles()) {
      if (path !== '/') versions.set(path, await this.#versionHere(path));
    }
    return versions;
  }

  /** @param {string} path */
  async #versionHere(path) {
    const file = this.app.vault.getAbstractFileByPath(path);
    if (!(file instanceof TFile)) return folder;
    if (this.settings.trustTimes) return `${file.stat.size} at ${file.stat.mtime}`;
    return digest(await this.app.vault.readBinary(file));
  }

  /** @param {string} path @param {Versions} versions */
  async #listThere(path, versions) {
    const { text } = await this.#ask('PROPFIND', path, { headers: { Depth: '1' } });
    const listing = new DOMParser().parseFromString(text, 'text/xml');
    const root = new URL(this.settings.url);
    for (const entry of Array.from(listing.getElementsByTagNameNS('DAV:', 'response'))) {
      const field = (/** @type {string} */ name) => entry.getElementsByTagNameNS('DAV:', name)[0];
      const below = new URL(field('href').textContent, root).pathname.slice(root.pathname.length);
      const name = decodeURIComponent(below).replace(/\/$/, '');
      if (name === path) continue;
      versions.set(name, field('collection') ? folder : field('getetag').textContent);
      if (field('collection')) await this.#listThere(name, versions);
    }
    return versions;
  }

  /** Returns the new version on the remote. @param {string} path @param {boolean} isFolder */
  async #push(path, isFolder) {
    if (isFolder) return this.#ask('MKCOL', path).then(() => folder);
    const body = await this.app.vault.adapter.readBinary(path);
    return (await this.#ask('PUT', path, { body })).headers.etag;
  }

  /** Returns the new version in the vault. @param {string} path @param {boolean} isFolder */
  async #pull(path, isFolder) {
    const { adapter } = this.app.vault;
    if (isFolder) await adapter.mkdir(path);
    else await adapter.writeBinary(path, await this.#ask('GET', path).arrayBuffer);
    return this.#versionHere(path);
  }

  /** Saves ours beside theirs, if they differ. @param {string} path @param {boolean} isFolder */
  async #keepBoth(path, isFolder) {
    if (isFolder) return;
    const ours = await this.app.vault.adapter.readBinary(path);
    const theirs = await this.#ask('GET', path).arrayBuffer;
    if ((await digest(ours)) === (await digest(theirs))) return;
    await this.app.vault.createBinary(`${path} (conflict ${Date.now()})`, ours);
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {Partial<import('obsidian').RequestUrlParam>} [more]
   */
  #ask(method, path, more) {
    const { url, user, password } = this.settings;
    return requestUrl({
      url: url + path.split('/').map(encodeURIComponent).join('/'),
      method,
      body: more?.body,
      headers: { Authorization: `Basic ${btoa(`${user}:${password}`)}`, ...more?.headers },
    });
  }
};

/** @param {ArrayBuffer} content */
async function digest(content) {
  return arrayBufferToHex(await crypto.subtle.digest('SHA-256', content));
}
