import type { LookupAddress } from 'node:dns';
import { once } from 'node:events';
import http, { type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import { pipeline } from 'node:stream';
import { createUnzip } from 'node:zlib';
import { Injectable } from '@nestjs/common';
import { Site } from '#platform/config';
import { t } from '#platform/i18n';
import { addressesOf } from './look-up.js';
import { isPublicAddress } from './public-addresses.js';

const MAX_REDIRECTS = 5;
const PERMANENT = [301, 308];
const KEEP_THE_METHOD = [307, 308];

/** The message is fit to show to whoever gave the address. */
export class FetchFailed extends Error {}

export interface Fetched {
  /** After redirects. */
  url: URL;
  contentType: string;
  body: Buffer;
}

export interface FetchLimits {
  maxBytes: number;
  signal: AbortSignal;
}

export interface Question {
  signal: AbortSignal;
  /** Left out, the answer's body is not read. */
  maxBytes?: number;
  headers?: Record<string, string>;
  /** With one, it is a POST. */
  body?: string | Buffer;
  followsRedirects?: boolean;
}

export interface Answer extends Fetched {
  status: number;
  isSuccess: boolean;
  headers: IncomingHttpHeaders;
  /** Where permanent redirects alone have led. */
  movedTo: URL | null;
}

/** The one way to reach an address that a person gave us. It reaches the open internet, and nothing of ours. */
@Injectable()
export class Outbound {
  constructor(private readonly site: Site) {}

  async get(url: URL, limits: FetchLimits): Promise<Fetched> {
    const answer = await this.ask(url, limits);
    if (answer.status !== 200) throw failureWith(answer);
    return answer;
  }

  /** Any status is an answer. Only that of a success has a body. */
  async ask(url: URL, question: Question): Promise<Answer> {
    try {
      return await this.follow(url, question);
    } catch (error) {
      if (error instanceof FetchFailed) throw error;
      throw new FetchFailed(
        question.signal.aborted ? t('That site took too long to answer.') : t('That site could not be reached.'),
      );
    }
  }

  /** Why the address would be refused, as far as can be told without looking its name up. */
  objectionTo(url: URL): string | null {
    if (!/^https?:$/.test(url.protocol)) return t('Give an address that begins with http:// or https://.');
    if (url.host === new URL(this.site.url).host) return t('That address is on this archive.');
    return isIP(nameOf(url)) && !this.mayReach(nameOf(url)) ? privateNetwork() : null;
  }

  private async follow(first: URL, question: Question): Promise<Answer> {
    const { body, maxBytes, followsRedirects = true } = question;
    let [url, lasting] = [first, first];
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await this.request(url, question);
      const { statusCode: status = 0, headers } = response;
      const isSuccess = status >= 200 && status < 300;
      const content = isSuccess && maxBytes ? await bodyOf(response, maxBytes) : Buffer.alloc(0);
      response.destroy();

      const isRedirect =
        body === undefined ? status >= 300 && status < 400 && status !== 304 : KEEP_THE_METHOD.includes(status);
      if (!followsRedirects || !isRedirect || !headers.location) {
        const movedTo = lasting.href === first.href ? null : lasting;
        return { url, status, isSuccess, headers, contentType: headers['content-type'] ?? '', body: content, movedTo };
      }
      const next = new URL(headers.location, url);
      if (lasting === url && PERMANENT.includes(status)) lasting = next;
      url = next;
    }
    throw new FetchFailed(t('That address redirects more than {max} times.', { max: MAX_REDIRECTS }));
  }

  private async request(url: URL, { signal, headers, body }: Question): Promise<IncomingMessage> {
    const objection = this.objectionTo(url);
    if (objection) throw new FetchFailed(objection);
    const addresses = await this.resolve(nameOf(url), signal);
    const request = (url.protocol === 'https:' ? https : http).request(url, {
      method: body === undefined ? 'GET' : 'POST',
      signal,
      agent: false,
      headers: { 'User-Agent': `Keepsake (+${this.site.url})`, 'Accept-Encoding': 'gzip', ...headers },
      // The connection goes to the very addresses that were checked. A second look-up could give others.
      lookup: (_name, { all }, done) =>
        all ? done(null, addresses) : done(null, addresses[0]!.address, addresses[0]!.family),
    });
    // An error after the reply has begun is thrown from its body.
    request.on('error', () => {}).end(body);
    const [response] = (await once(request, 'response', { signal })) as [IncomingMessage];
    return response;
  }

  private async resolve(name: string, signal: AbortSignal): Promise<LookupAddress[]> {
    signal.throwIfAborted();
    const addresses = await addressesOf(name, signal);
    if (addresses.every(({ address }) => this.mayReach(address))) return addresses;
    throw new FetchFailed(privateNetwork());
  }

  private mayReach(address: string): boolean {
    return isPublicAddress(address, this.site.settings.outbound.allow);
  }
}

export function failureWith({ status }: Answer): FetchFailed {
  return new FetchFailed(t('That site answered with error {status}.', { status: String(status) }));
}

/** For `catch`, where a site that cannot be reached is as good as one that says no. */
export function unlessFetchFailed(error: unknown): null {
  if (error instanceof FetchFailed) return null;
  throw error;
}

function nameOf({ hostname }: URL): string {
  return hostname.replace(/^\[|]$/g, '');
}

function privateNetwork(): string {
  return t('That address leads to a private network, which the archive does not visit.');
}

/** The limit holds both as it is sent and unpacked. */
async function bodyOf(response: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const tooLarge = new FetchFailed(t('That page is over the limit of {size, number} MB.', { size: maxBytes / 1e6 }));
  if (Number(response.headers['content-length'] ?? 0) > maxBytes) throw tooLarge;
  const isPacked = /gzip/i.test(response.headers['content-encoding'] ?? '');
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of (isPacked
    ? pipeline(response, createUnzip(), () => {})
    : response) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > maxBytes) throw tooLarge;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
