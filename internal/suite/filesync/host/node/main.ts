// The headless host. argonbench starts one process for each vault, and sends it one request at
// a time, as a line of JSON on standard input. Replies go to descriptor 3, which leaves standard
// output to the plugin's console.

import { writeSync } from 'node:fs';
import { flushCompileCache } from 'node:module';
import { createInterface } from 'node:readline';
import { Device, type Edit, type Setup } from './device.ts';
import { onFault } from './fault.ts';

type Request =
  | { op: 'setup'; setup: Setup }
  | { op: 'load'; first?: boolean }
  | { op: 'edit'; edit: Edit }
  | { op: 'install' | 'open' | 'sync' | 'watch' | 'await-own-syncs' };

/** An error is the plugin's own failure. A fault is the host's, and ends the process. */
type Reply = { value?: unknown; error?: string; fault?: string };

let device: Device;

function reply(message: Reply): void {
  writeSync(3, `${JSON.stringify(message)}\n`);
}

/** Ends the process with no further turn for the plugin, and no call of its onunload. */
function die(): void {
  process.kill(process.pid, 'SIGKILL');
}

function perform(request: Request): unknown {
  switch (request.op) {
    case 'setup':
      device = new Device(request.setup);
      flushCompileCache();
      return device.describe();
    case 'load':
      return device.load(request.first ?? false);
    case 'install':
      return device.install();
    case 'open':
      return device.open();
    case 'edit':
      return device.edit(request.edit);
    case 'sync':
      return device.sync();
    case 'watch':
      return device.watch();
    case 'await-own-syncs':
      return device.awaitOwnSyncs();
  }
}

onFault((fault) => {
  reply({ fault });
  die();
});

process.on('SIGTERM', () => {
  try {
    device.saveStorage();
  } catch (error) {
    reply({ fault: `the plugin's databases could not be saved: ${error}` });
  }
  die();
});

// As in a browser, an exception that nobody catches is logged, and the page lives on.
process.on('uncaughtException', (error) => console.error('Uncaught', error));

for await (const line of createInterface({ input: process.stdin })) {
  try {
    reply({ value: await perform(JSON.parse(line)) });
  } catch (error) {
    console.error(error);
    reply({
      error: (error instanceof Error ? error.message : String(error)) || 'it gave no reason',
    });
  }
}
die();
