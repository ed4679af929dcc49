// The jobs of `mage bench -only=plugin`, as a recipe: each sync does the job that the vault's
// file "job" names, through the host. bare.cjs does the small ones without it.

const { requestUrl } = require('obsidian');

const count = 2000;
let remote = '';

/** @type {Record<string, (adapter: import('obsidian').DataAdapter) => Promise<unknown>>} */
const jobs = {
  async requests() {
    for (let i = 0; i < count; i++) await requestUrl(`${remote}note`);
  },
  async files(adapter) {
    for (let i = 0; i < count; i += 2) {
      await adapter.writeBinary(`copy${i % 100}`, await adapter.readBinary('note'));
    }
  },
  upload: async (adapter) =>
    requestUrl({ url: `${remote}large`, method: 'PUT', body: await adapter.readBinary('large') }),
  download: async (adapter) =>
    adapter.writeBinary('large', await requestUrl(`${remote}large`).arrayBuffer),
};

/** @type {import('../recipes/recipe.d.ts').Recipe} */
module.exports = {
  settings(run) {
    remote = run.remote;
    return {};
  },

  async sync({ app: { vault } }) {
    const job = jobs[await vault.adapter.read('job')];
    const before = process.memoryUsage.rss();
    await job(vault.adapter);
    await vault.adapter.write('grew', String(process.resourceUsage().maxRSS * 1024 - before));
  },
};
