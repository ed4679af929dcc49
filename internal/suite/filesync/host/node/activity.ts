// Counts the requests and file operations that are under way.

import { setTimeout as sleep } from 'node:timers/promises';

const quietMS = 25;

let running = 0;
let lastEnd = 0;

export async function tracked<T>(work: () => Promise<T>): Promise<T> {
  running++;
  try {
    return await work();
  } finally {
    running--;
    lastEnd = performance.now();
  }
}

/** Returns for how long nothing has been under way. */
export function idleMS(): number {
  return running > 0 ? 0 : performance.now() - lastEnd;
}

/** Waits until the plugin has gone quiet, and returns when its last operation ended. */
export async function settled(): Promise<number> {
  do await sleep(quietMS);
  while (idleMS() < quietMS);
  return lastEnd;
}
