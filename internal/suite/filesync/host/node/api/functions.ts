// The plain functions of the obsidian module.

import { createRequire } from 'node:module';
import type * as Obsidian from 'obsidian';
import { apiVersion } from './app.ts';

const yaml = (): typeof import('yaml') => createRequire(import.meta.url)('yaml');

function debounce<T extends unknown[], V>(
  run: (...args: T) => V,
  delay = 0,
  restart = false,
): Obsidian.Debouncer<T, V> {
  let timer: NodeJS.Timeout | undefined;
  let pending: (() => V) | undefined;
  const debouncer = function (this: unknown, ...args: T) {
    if (restart) debouncer.cancel();
    pending = () => run.apply(this, args);
    timer ??= setTimeout(debouncer.run, delay);
    return debouncer;
  };
  debouncer.cancel = () => {
    clearTimeout(timer);
    timer = pending = undefined;
    return debouncer;
  };
  debouncer.run = () => {
    const call = pending;
    debouncer.cancel();
    return call?.();
  };
  return debouncer;
}

function getFrontMatterInfo(text: string): Obsidian.FrontMatterInfo {
  const match = /^(---\r?\n)((?:[^\n]*\n)*?)---(?:\r?\n|$)/.exec(text);
  const [whole, fence, frontmatter] = match ?? ['', '', ''];
  const from = fence.length;
  const to = from + frontmatter.length;
  return { exists: match !== null, frontmatter, from, to, contentStart: whole.length };
}

function normalizePath(path: string): string {
  const tidy = path.replace(/[\\/]+/g, '/').replace(/^\/|\/$/g, '');
  return tidy.replace(/[\u00a0\u202f]/g, ' ').normalize('NFC') || '/';
}

const decode = (text: string, encoding: BufferEncoding) =>
  new Uint8Array(Buffer.from(text, encoding)).buffer;

export const functions = {
  debounce,
  getFrontMatterInfo,
  normalizePath,
  getLanguage: () => 'en',
  requireApiVersion: (wanted) => wanted.localeCompare(apiVersion, 'en', { numeric: true }) <= 0,
  parseYaml: (text) => yaml().parse(text),
  stringifyYaml: (value) => yaml().stringify(value),
  arrayBufferToBase64: (data) => Buffer.from(data).toString('base64'),
  arrayBufferToHex: (data) => Buffer.from(data).toString('hex'),
  base64ToArrayBuffer: (text) => decode(text, 'base64'),
  hexToArrayBuffer: (text) => decode(text, 'hex'),
  setIcon: (parent, icon) => parent.replaceChildren(createSvg('svg', icon)),
  setTooltip: (element, text) => element.setAttr('aria-label', text),
  addIcon: () => {}, // every icon is drawn empty
  removeIcon: () => {},
} satisfies Partial<typeof Obsidian>;
