// One plugin, loaded in one vault.

import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as Obsidian from 'obsidian';
import { idleMS, settled } from './activity.ts';
import { type App, openApp } from './api/app.ts';
import { openDialogs } from './api/dialogs.ts';
import { Plugin } from './api/plugin.ts';
import { Vault } from './api/vault.ts';
import { fault } from './fault.ts';
import { makeRequire, runFile } from './modules.ts';
import { Network } from './network.ts';
import { checkRecipe, commandSync, overlay } from './recipe.ts';
import OwnSyncs from './recipes/on-change.cjs';
import type { Recipe, Run } from './recipes/recipe.d.ts';
import { restoreStorage, saveStorage } from './storage.ts';
import { openWindow } from './window.ts';

/** A Setup is what argonbench tells a process before anything else. */
export type Setup = Omit<Run, 'read'> & {
  vault: string;
  scratch: string;
  /** The folder of the plugin's files. */
  plugin: string;
  recipe?: string;
  command?: string;
  settings?: Record<string, unknown>;
  mobile: boolean;
  headers: Record<string, string>;
};

/** An Edit is an operation of package vault. */
export type Edit = { kind: string; path: string; to: string; text: string };

/** How long a sync may do nothing with a dialog open, before it counts as waiting for a person. */
const patienceMS = 15_000;

export class Device {
  readonly #setup: Setup;
  readonly #run: Run;
  readonly #require: (id: string) => unknown;
  readonly #recipe: Recipe;
  readonly #app: App;
  readonly #storage: string;
  #plugin!: Plugin;
  #ownSyncs?: OwnSyncs;

  constructor(setup: Setup) {
    const network = new Network(setup.remote, setup.headers);
    network.guardSockets();
    openWindow(network.fetch);
    const { remote, bucket, user, password, side, recipe, command } = setup;
    const read = (file: string) => readFileSync(join(setup.plugin, file), 'utf8');
    this.#setup = setup;
    this.#run = { remote, bucket, user, password, side, read };
    this.#storage = join(setup.scratch, 'storage');
    this.#require = makeRequire(network, setup.mobile);
    this.#app = openApp(new Vault(setup.vault, join(setup.scratch, 'trash')), setup.mobile);
    this.#recipe = recipe
      ? checkRecipe(runFile(recipe, this.#require))
      : { sync: commandSync(command ?? '') };
    Object.assign(globalThis, { app: this.#app, require: this.#require });
  }

  describe() {
    const { files, deviations, install, syncOnChange, knowsS3 } = this.#recipe;
    return {
      files: typeof files === 'function' ? files(this.#run) : files,
      deviations,
      installs: !!install,
      syncsOnChange: !!syncOnChange,
      knowsS3,
    };
  }

  /**
   * Loads the plugin, and returns how long that took. As in the app, this comes before the
   * vault is indexed. The first load of all puts the plugin and its settings in the vault.
   */
  async load(first: boolean): Promise<number> {
    const manifest: Obsidian.PluginManifest = JSON.parse(this.#run.read('manifest.json').trim());
    manifest.dir = `${this.#app.vault.configDir}/plugins/${manifest.id}`;
    const folder = join(this.#setup.vault, manifest.dir);
    if (first) this.#copyPlugin(folder);
    for (const [id, secret] of Object.entries(this.#recipe.secrets?.(this.#run) ?? {})) {
      this.#app.secretStorage.setSecret(id, secret);
    }
    await restoreStorage(this.#storage);

    const began = performance.now();
    const Exported = runFile(join(folder, 'main.js'), this.#require) as typeof Plugin;
    if (!(Exported.prototype instanceof Plugin)) {
      throw new Error("main.js does not export a class that extends Obsidian's Plugin");
    }
    this.#plugin = new Exported(this.#app as unknown as Obsidian.App, manifest);
    await unattended(this.#plugin.load());
    return performance.now() - began;
  }

  #copyPlugin(folder: string): void {
    mkdirSync(folder, { recursive: true });
    for (const name of ['main.js', 'manifest.json']) {
      copyFileSync(join(this.#setup.plugin, name), join(folder, name));
    }
    const settings = overlay(this.#recipe.settings?.(this.#run), this.#setup.settings);
    if (settings)
      writeFileSync(join(folder, 'data.json'), JSON.stringify(settings), { mode: 0o600 });
  }

  /** Finishes the recipe's set-up, after the first load. */
  async install(): Promise<void> {
    await this.#recipe.install?.(this.#plugin, this.#run);
    await settled();
  }

  /** Indexes the vault, and tells the plugin that the app is ready. */
  async open(): Promise<void> {
    this.#app.vault.rescan();
    this.#app.workspace.layoutReady = true;
    this.#app.workspace.trigger('layout-ready');
    await settled();
  }

  /** Makes the calls that the standard's own script makes. */
  async edit({ kind, path, to, text }: Edit): Promise<void> {
    const { vault } = this.#app;
    if (kind === 'create') await vault.create(path, text);
    else if (kind === 'make folder') await vault.createFolder(path);
    else if (!(await vault.adapter.exists(path))) throw new Error('no such file or folder');
    else if (kind === 'append to') await vault.adapter.append(path, text);
    else if (to) await vault.adapter.rename(path, to);
    else await vault.adapter.trashLocal(path);
  }

  /** Starts a sync, and returns how long it ran. Work that it left running belongs to it. */
  async sync(): Promise<number> {
    this.#app.vault.rescan();
    const earlier = new Set(openDialogs);
    const began = performance.now();
    try {
      await unattended(this.#recipe.sync(this.#plugin));
    } finally {
      // A person would dismiss a list of failures. Left open, it would be blamed for a later wait.
      for (const dialog of openDialogs) if (!earlier.has(dialog)) dialog.close();
    }
    return Math.max(performance.now(), await settled()) - began;
  }

  /** Gets ready for edits after which the plugin syncs by itself. */
  watch(): void {
    if (!this.#ownSyncs) {
      this.#ownSyncs = new OwnSyncs();
      this.#ownSyncs.delayMS = this.#recipe.syncOnChange?.(this.#plugin, this.#ownSyncs) ?? 0;
    }
    this.#ownSyncs.reset();
  }

  /** Returns how long the syncs ran that the edits since watch have set off. */
  awaitOwnSyncs(): Promise<number> {
    return unattended((this.#ownSyncs as OwnSyncs).measure());
  }

  saveStorage(): void {
    saveStorage(this.#storage);
  }
}

/** Waits for work, unless it turns out to be waiting for a person. */
function unattended<T>(work: Promise<T>): Promise<T> {
  const began = performance.now();
  const timer = setInterval(() => {
    const [dialog] = openDialogs;
    if (dialog && Math.min(idleMS(), performance.now() - began) > patienceMS) {
      const text = dialog.modalEl.textContent.slice(0, 200);
      fault(`the plugin waits for a person to answer a dialog: "${text}"`);
    }
  }, 1000);
  return Promise.resolve(work).finally(() => clearInterval(timer));
}
