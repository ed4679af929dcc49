// Times the syncs that a plugin starts by itself. Like the recipes, it is plain JavaScript
// because it runs inside Obsidian as well as on the host.

/** What a timer may be late by, before a sync that has not begun counts as never coming. */
const graceMS = 250;

/** @param {number} ms */
const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @typedef {import('./recipe.d.ts').Watcher} Watcher */

/** @implements {Watcher} */
class OwnSyncs {
  /** The most milliseconds from an edit to its sync. */
  delayMS = 0;
  #running = 0;
  #since = 0;
  #count = 0;
  #busyMS = 0;
  /** @type {string | undefined} */
  #failure;

  began() {
    this.#count++;
    if (this.#running++ === 0) this.#since = performance.now();
  }

  /** @param {string} [failure] */
  ended(failure) {
    this.#failure ??= failure;
    if (--this.#running === 0) this.#busyMS += performance.now() - this.#since;
  }

  /** Forgets the syncs so far. Call it before an edit. */
  reset() {
    this.#count = this.#busyMS = 0;
    this.#failure = undefined;
  }

  /** Waits out the syncs that follow an edit, and returns how long they ran, without the delay. */
  async measure() {
    await wait(this.delayMS + graceMS);
    do await wait(20);
    while (this.#running > 0);
    if (this.#failure !== undefined) throw new Error(this.#failure);
    if (this.#count === 0) throw new Error('the plugin started no sync after the edit');
    return this.#busyMS;
  }
}

module.exports = OwnSyncs;
