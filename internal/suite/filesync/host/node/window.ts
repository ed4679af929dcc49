// Makes Node's global object look like Obsidian's window. The plugin runs in the same realm as
// the host, so an ArrayBuffer passes between them as it is.

import { JSDOM } from 'jsdom';
import moment from 'moment';
import { extendDOM } from './api/dom.ts';
import { extendLanguage } from './api/language.ts';
import { absent } from './fault.ts';

/** These would reach past the remote, or have nothing behind them here. */
const lacking = [
  'XMLHttpRequest',
  'WebSocket',
  'EventSource',
  'Worker',
  'SharedWorker',
  'ajax',
  'ajaxPromise',
];

/** Node has these too, but jsdom's nodes accept only its own. */
const fromDOM = ['Event', 'CustomEvent', 'Storage', 'localStorage', 'sessionStorage'];

function define(values: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
}

export function openWindow(fetch: typeof globalThis.fetch): void {
  const page = new JSDOM('', { url: 'http://obsidian.invalid/', pretendToBeVisual: true }).window;
  for (const name of Object.getOwnPropertyNames(page)) {
    const wanted = fromDOM.includes(name) || !(name in globalThis || name.startsWith('_'));
    if (wanted) define({ [name]: page[name] });
  }
  define({
    ...Object.fromEntries(lacking.map((name) => [name, absent(name)])),
    window: globalThis,
    self: globalThis,
    activeWindow: globalThis,
    activeDocument: page.document,
    addEventListener: page.addEventListener.bind(page),
    removeEventListener: page.removeEventListener.bind(page),
    dispatchEvent: page.dispatchEvent.bind(page),
    fetch,
    moment,
  });
  // Chromium reports no more than 8 GiB, whatever the machine has.
  Object.assign(navigator, { onLine: true, deviceMemory: 8 });
  extendLanguage();
  extendDOM();
}
