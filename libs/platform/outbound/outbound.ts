import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { Injectable } from '@nestjs/common';
import { Site } from '#platform/config';
import { t } from '#platform/i18n';
import { isPublicAddress } from './public-addresses.js';

const MAX_REDIRECTS = 5;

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

/** The one way to fetch an address that a person gave us. It reaches the open internet, and nothing of ours. */
@Injectable()
export class Outbound {
  constructor(private readonly site: Site) {}

  async get(url: URL, limits: FetchLimits): Promise<Fetched> {
    try {
      return await this.follow(url, limits);
    } catch (error) {
      if (error instanceof FetchFailed) throw error;
      throw new FetchFailed(
        limits.signal.aborted ? t('That site took too long to answer.') : t('That site could not be reached.'),
      );
    }
  }

  private async follow(first: URL, { maxBytes, signal }: FetchLimits): Promise<Fetched> {
    let url = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await this.request(url, signal);
      const { statusCode = 0, headers } = response;
      if (statusCode === 200)
        return { url, contentType: headers['content-type'] ?? '', body: await bodyOf(response, maxBytes) };

      response.destroy();
      if (statusCode < 300 || statusCode > 399 || !headers.location)
        throw new FetchFailed(t('That site answered with error {status}.', { status: String(statusCode) }));
      url = new URL(headers.location, url);
    }
    throw new FetchFailed(t('That address redirects more than {max} times.', { max: MAX_REDIRECTS }));
  }

  private async request(url: URL, signal: AbortSignal): Promise<IncomingMessage> {
    if (!/^https?:$/.test(url.protocol))
      throw new FetchFailed(t('Give an address that begins with http:// or https://.'));
    if (url.host === new URL(this.site.url).host) throw new FetchFailed(t('That address is on this archive.'));

    const addresses = await this.resolve(url.hostname, signal);
    const request = (url.protocol === 'https:' ? https : http).get(url, {
      signal,
      agent: false,
      headers: { 'User-Agent': `Keepsake (+${this.site.url})`, 'Accept-Encoding': 'identity' },
      // The connection goes to the very addresses that were checked. A second look-up could give others.
      lookup: (_name, { all }, done) =>
        all ? done(null, addresses) : done(null, addresses[0]!.address, addresses[0]!.family),
    });
    // An error after the reply has begun is thrown from its body.
    const [response] = (await once(
      request.on('error', () => {}),
      'response',
    )) as [IncomingMessage];
    return response;
  }

  private async resolve(hostname: string, signal: AbortSignal): Promise<LookupAddress[]> {
    signal.throwIfAborted();
    const addresses = await lookup(hostname.replace(/^\[|]$/g, ''), { all: true });
    if (addresses.every(({ address }) => isPublicAddress(address, this.site.settings.outbound.allow))) return addresses;
    throw new FetchFailed(t('That address leads to a private network, which the archive does not visit.'));
  }
}

async function bodyOf(response: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const tooLarge = new FetchFailed(t('That page is over the limit of {size, number} MB.', { size: maxBytes / 1e6 }));
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (Math.max(size, Number(response.headers['content-length'] ?? 0)) > maxBytes) throw tooLarge;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
