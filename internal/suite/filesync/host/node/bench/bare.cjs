// Does a job of hosted.cjs with Node's own calls, in the current folder, and prints how long it took.

const fs = require('node:fs');
const http = require('node:http');

const count = 2000;
const [job, remote] = process.argv.slice(2);

/** @type {Record<string, () => Promise<void>>} */
const jobs = {
  async requests() {
    for (let i = 0; i < count; i++) {
      await new Promise((resolve, reject) => {
        http.get(`${remote}note`, (reply) => reply.on('end', resolve).resume()).on('error', reject);
      });
    }
  },
  async files() {
    for (let i = 0; i < count; i += 2) fs.writeFileSync(`copy${i % 100}`, fs.readFileSync('note'));
  },
};

const began = performance.now();
jobs[job]().then(() => console.log(`${performance.now() - began}ms`));
