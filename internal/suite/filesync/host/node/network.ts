// The plugin's way to the remote: requestUrl and fetch, over one pool of connections.

import { createReadStream, statSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { Socket } from 'node:net';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import type * as Obsidian from 'obsidian';
import { tracked } from './activity.ts';
import { fault } from './fault.ts';

/** Chromium, and so Obsidian, opens at most this many HTTP/1.1 connections to a host. */
const connections = 6;
const maxRedirects = 20;
const readOnly = new Set(['GET', 'HEAD', 'OPTIONS']);
/** Nextcloud gathers the parts of a large file here, outside any folder. */
const nextcloudUploads = '/remote.php/dav/uploads/';

/** The start of a URL by which a plugin fetches a file of its vault. */
export const resourcePrefix = 'app://local/';

type Ask = { url: URL; method: string; headers: Record<string, string>; body?: Uint8Array };
type Answer = { status: number; headers: Record<string, string>; body: ArrayBuffer };

export class Network {
  readonly #remote: URL;
  readonly #headers: Record<string, string>;
  readonly #client: typeof http | typeof https;
  readonly #agent: http.Agent;
  readonly #nodeFetch = fetch;

  /** The headers are added to every request. */
  constructor(remote: string, headers: Record<string, string>) {
    this.#remote = new URL(remote);
    this.#headers = headers;
    this.#client = this.#remote.protocol === 'https:' ? https : http;
    this.#agent = new this.#client.Agent({ keepAlive: true, maxSockets: connections });
  }

  /** Makes it a fault for anything in this process to open a connection but the pool. */
  guardSockets(): void {
    const connect = Socket.prototype.connect;
    const create = this.#agent.createConnection.bind(this.#agent);
    let ours = false;
    this.#agent.createConnection = (...args) => {
      ours = true;
      try {
        return create(...args);
      } finally {
        ours = false;
      }
    };
    Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
      if (!ours) fault('the plugin opened a socket of its own, and may reach only the remote');
      return Reflect.apply(connect, this, args);
    };
  }

  requestUrl = (asked: Obsidian.RequestUrlParam | string): Obsidian.RequestUrlResponsePromise => {
    const response = this.#requestUrl(typeof asked === 'string' ? { url: asked } : asked);
    const part = (name: keyof Obsidian.RequestUrlResponse) => ({
      get: () => response.then((whole) => whole[name]),
    });
    const parts = { arrayBuffer: part('arrayBuffer'), json: part('json'), text: part('text') };
    return Object.defineProperties(response, parts) as Obsidian.RequestUrlResponsePromise;
  };

  async #requestUrl(asked: Obsidian.RequestUrlParam): Promise<Obsidian.RequestUrlResponse> {
    const { status, headers, body } = await this.#follow({
      url: new URL(asked.url),
      method: (asked.method ?? 'GET').toUpperCase(),
      headers: {
        ...(asked.contentType && { 'content-type': asked.contentType }),
        ...asked.headers,
      },
      body: bytesOf(asked.body),
    });
    if (status >= 400 && asked.throw !== false) {
      throw Object.assign(new Error(`Request failed, status ${status}`), { status, headers });
    }
    return {
      status,
      headers,
      arrayBuffer: body,
      get text() {
        return new TextDecoder().decode(body);
      },
      get json() {
        return JSON.parse(new TextDecoder().decode(body));
      },
    };
  }

  fetch = async (input: RequestInfo | URL, init?: RequestInit): Promise<Response> => {
    const request = new Request(input, init);
    const url = new URL(request.url);
    if (url.protocol === 'data:' || url.protocol === 'blob:') return this.#nodeFetch(request);
    if (request.url.startsWith(resourcePrefix)) return fileResponse(url, request.headers);
    const ask = {
      url,
      method: request.method,
      headers: Object.fromEntries(request.headers),
      body: request.body ? (bytesOf(init?.body) ?? (await request.bytes())) : undefined,
    };
    const { status, headers, body } = await this.#follow(ask, request.signal);
    const statusText = http.STATUS_CODES[status];
    return new Response(body.byteLength > 0 ? body : null, { status, statusText, headers });
  };

  #follow(ask: Ask, signal?: AbortSignal): Promise<Answer> {
    return tracked(async () => {
      for (let hops = 0; hops <= maxRedirects; hops++) {
        this.#check(ask);
        const answer = await this.#send(ask, signal);
        const { status, headers } = answer;
        if (![301, 302, 303, 307, 308].includes(status) || !headers.location) return answer;
        const becomesGet = status === 303 || (status < 303 && ask.method === 'POST');
        const url = new URL(headers.location, ask.url);
        ask = becomesGet ? { ...ask, url, method: 'GET', body: undefined } : { ...ask, url };
      }
      throw new Error('net::ERR_TOO_MANY_REDIRECTS');
    });
  }

  /** On a real service the account holds more than the run's folder, and none of it may change. */
  #check({ url, method, headers }: Ask): void {
    const destination = new Headers(headers).get('destination');
    for (const target of destination ? [url, new URL(destination, url)] : [url]) {
      if (target.origin !== this.#remote.origin) {
        const place = `${target.protocol}//${target.host}`;
        fault(`the plugin asked for ${place}, and may reach only the run's remote`);
      }
      const path = `${target.pathname}/`;
      const inside = path.startsWith(this.#remote.pathname) || path.includes(nextcloudUploads);
      if (!inside && !readOnly.has(method) && method !== 'PROPFIND') {
        fault(`the plugin sent a ${method} outside the run's folder on the remote`);
      }
    }
  }

  #send(ask: Ask, signal?: AbortSignal): Promise<Answer> {
    const headers = { ...ask.headers, ...this.#headers };
    if (ask.body) headers['content-length'] = String(ask.body.byteLength);
    const options = { method: ask.method, headers, agent: this.#agent, signal };
    return new Promise((resolve, reject) => {
      let answered = false;
      const request = this.#client.request(ask.url, options, (response) => {
        answered = true;
        readAnswer(response, ask.method).then(resolve, reject);
      });
      request.on('error', (error: NodeJS.ErrnoException) => {
        // The server had closed an idle connection. Chromium tries again, too.
        const stale = !answered && request.reusedSocket && error.code === 'ECONNRESET';
        if (stale) resolve(this.#send(ask, signal));
        else if (!answered) reject(error);
      });
      request.end(ask.body);
    });
  }
}

/** Returns a body's bytes, without a copy if it is binary. */
function bytesOf(body: unknown): Uint8Array | undefined {
  if (typeof body === 'string') return Buffer.from(body);
  if (body instanceof ArrayBuffer) return new Uint8Array(body);
  if (ArrayBuffer.isView(body))
    return new Uint8Array(body.buffer, body.byteOffset, body.byteLength);
  return undefined;
}

/** Copies each piece of a body to its place as it arrives, if the length is known. */
async function readAnswer(response: http.IncomingMessage, method: string): Promise<Answer> {
  const status = response.statusCode ?? 0;
  const bodiless = method === 'HEAD' || status === 304;
  const length = bodiless ? 0 : response.headers['content-length'];
  const pieces: Iterable<Buffer> | AsyncIterable<Buffer> =
    length === undefined ? await response.toArray() : response;
  const body = new Uint8Array(
    Array.isArray(pieces) ? pieces.reduce((sum, piece) => sum + piece.length, 0) : Number(length),
  );
  let filled = 0;
  for await (const piece of pieces) {
    body.set(piece, filled);
    filled += piece.length;
  }
  const headers = Object.entries(response.headers).map(([name, value]) => [name, String(value)]);
  return { status, headers: Object.fromEntries(headers), body: body.buffer };
}

function fileResponse(url: URL, asked: Headers): Response {
  const file = fileURLToPath(`file://${url.pathname}`);
  const size = statSync(file).size;
  const range = /^bytes=(\d+)-(\d*)$/.exec(asked.get('range') ?? '');
  const start = Number(range?.[1] ?? 0);
  const end = range?.[2] ? Number(range[2]) : Number.POSITIVE_INFINITY;
  const stream = Readable.toWeb(createReadStream(file, { start, end, highWaterMark: 1 << 20 }));
  return new Response(stream as ReadableStream, {
    status: range ? 206 : 200,
    headers: { 'content-length': String(Math.min(size, end + 1) - start) },
  });
}
