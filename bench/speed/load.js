import { execFile } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { Client } from 'undici';
import { SITE } from '../support.js';

export const CONNECTIONS = 16;
/** Unpacking every answer would take much of a core from the site. */
const READ_ONE_IN = 20;
const TIMEOUT = 40_000;

/**
 * Keeps each connection busy with what `next` gives, until that is null or the time is up. A request is
 * `{ kind, path, cookie, body, status, text }`: a body makes it a POST, and the last two are what the answer must have.
 */
export async function load(next, { seconds = Infinity, connections = CONNECTIONS } = {}) {
  const tally = new Tally();
  const end = performance.now() + seconds * 1000;
  const keepBusy = async (client) => {
    for (let request; performance.now() < end && (request = next());) await tally.send(client, request);
    await client.close();
  };
  await Promise.all(Array.from({ length: connections }, () => keepBusy(connect())));
  return tally.finish();
}

/** Sends so many a second, whether or not the earlier ones have been answered. */
export async function loadAtRate(next, { seconds, rate, connections }) {
  const tally = new Tally();
  const sent = [];
  const idle = Array.from({ length: connections }, connect);
  const start = performance.now();
  let unsent = 0;
  for (let count = 0; count < seconds * rate; count++) {
    while (count > ((performance.now() - start) * rate) / 1000) await setTimeout(2);
    const client = idle.pop();
    if (client) sent.push(tally.send(client, next()).then(() => idle.push(client)));
    else unsent++;
  }
  const inTime = tally.times.length;
  await Promise.all(sent);
  await Promise.all(idle.map((client) => client.close()));
  return { ...tally.finish(), inTime, unsent };
}

/** For pages that nginx sends faster than Node can ask for them. Each answer must be a 200 of about `bytes`. */
export async function wrk(url, bytes, { seconds, connections = CONNECTIONS }) {
  const options = [
    '-t1',
    `-c${connections}`,
    `-d${seconds}s`,
    '--timeout=30s',
    '-HAccept-Encoding: gzip',
    '-HCookie: view_adult=true',
  ];
  const { stdout } = await promisify(execFile)('wrk', [...options, url]);
  const [, answers, size, unit] = /(\d+) requests in [^,]+, ([\d.]+)([KMG])B read/.exec(stdout);
  const sizeOfEach = (size * 1024 ** ' KMG'.indexOf(unit)) / answers;
  if (/Non-2xx|Socket errors/.test(stdout) || sizeOfEach < bytes * 0.95) throw new Error(`${url} failed:\n${stdout}`);
  return { answers: Number(answers), seconds };
}

export function allRight(result) {
  if (result.faults.size > 0) throw new Error(`Wrong answers: ${JSON.stringify([...result.faults])}`);
  return result;
}

/** From an address that is not on the safelist, so that every request is counted against its limit. */
function connect() {
  return new Client(SITE, { localAddress: '127.0.0.2', headersTimeout: TIMEOUT, bodyTimeout: TIMEOUT });
}

class Tally {
  /** Of the right answers. */
  times = [];
  faults = new Map();
  /** The number of answers with each X-Cache-Status. */
  cache = {};
  /** Of the filtered listings that were read, whose facets are left out when they are slow. */
  listings = { read: 0, withoutFacets: 0 };
  #start = performance.now();
  #sent = 0;

  async send(client, request) {
    const [start, isRead] = [performance.now(), request.text && this.#sent++ % READ_ONE_IN === 0];
    const { status, headers, chunks } = await exchange(client, request).catch((error) => ({ status: error.code }));
    const text = isRead && status === 200 ? textOf(headers, chunks) : null;
    const fault = status === (request.status ?? 200) ? shortcomingOf(request, headers, text) : status;
    if (fault) {
      const key = `${request.kind}: ${fault} ${headers?.['x-keepsake-refusal'] ?? ''}`.trim();
      this.faults.set(key, (this.faults.get(key) ?? 0) + 1);
      return;
    }
    if (text?.includes('id="work-filters"')) this.listings.read++;
    if (text?.includes('id="no-counts"')) this.listings.withoutFacets++;
    this.times.push(performance.now() - start);
    this.cache[headers['x-cache-status']] = (this.cache[headers['x-cache-status']] ?? 0) + 1;
  }

  finish() {
    const { times, faults, cache, listings } = this;
    return { answers: times.length, seconds: (performance.now() - this.#start) / 1000, times, faults, cache, listings };
  }
}

/** What can be wrong with an answer that has the right status. */
function shortcomingOf({ cookie, body, text: wanted }, headers, text) {
  const cacheStatus = headers['x-cache-status'];
  if (body) return /keepsake_flash=[^;]*error/.test(String(headers['set-cookie'])) && 'refused';
  if (cacheStatus === 'STALE') return 'an old copy';
  if (cookie?.includes('keepsake_session') && cacheStatus !== 'BYPASS') return 'the guests’ copy';
  return text !== null && !text.includes(wanted) && 'other content';
}

/** Through undici's lowest level, which costs a third of what `request` does. */
function exchange(client, { path, cookie, body }) {
  const form = body && { 'content-type': 'application/x-www-form-urlencoded' };
  const options = {
    path,
    method: body ? 'POST' : 'GET',
    body,
    headers: { 'accept-encoding': 'gzip', cookie, ...form },
  };
  return new Promise((resolve, reject) => {
    const answer = { chunks: [] };
    client.dispatch(options, {
      onRequestStart() {},
      onResponseStart: (_controller, status, headers) => void Object.assign(answer, { status, headers }),
      onResponseData: (_controller, chunk) => void answer.chunks.push(chunk),
      onResponseEnd: () => resolve(answer),
      onResponseError: (_controller, error) => reject(error),
    });
  });
}

function textOf(headers, chunks) {
  const bytes = Buffer.concat(chunks);
  return (headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes).toString();
}
