import { hash } from 'node:crypto';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import Memcached from 'memcached';
import { Site, buildId } from '#platform/config';
import { currentWording } from '#platform/i18n';
import { spend } from '#platform/logging';

export interface Fragment {
  /** Names the fragment, the class of viewer, and the version of every row that it shows. */
  key: string;
  html: string;
}

const LIFETIME_SECONDS = 7 * 24 * 3600;
const GIVE_UP_QUICKLY = {
  timeout: 2000,
  retries: 0,
  failures: 1,
  retry: 1000,
  reconnect: 1000,
  minTimeout: 100,
  maxTimeout: 200,
};

/** Rendered pieces of pages, in memcached. Nothing is ever deleted: a changed row gives a new key. */
@Injectable()
export class FragmentCache implements OnApplicationShutdown {
  private readonly client: Memcached;
  private readonly timeout: number;

  constructor(private readonly site: Site) {
    this.timeout = site.settings.cache.timeout;
    this.client = new Memcached(site.memcachedAddresses, GIVE_UP_QUICKLY);
  }

  /** One round trip. A failed or slow cache gives misses. */
  async getMany(keys: string[]): Promise<(string | undefined)[]> {
    if (keys.length === 0) return [];
    const storedKeys = keys.map((key) => this.storedKey(key));
    const found = await this.roundTrip<Record<string, unknown>>((done) =>
      this.client.getMulti(storedKeys, (_error, values) => done(values)),
    );
    const fragments = storedKeys.map((key) => (found?.[key] instanceof Buffer ? found[key].toString() : undefined));
    spend('fragmentsAsked', keys.length);
    spend('fragmentsFound', fragments.filter((html) => html !== undefined).length);
    return fragments;
  }

  /** The writes are sent together, and nothing waits for them. */
  putMany(fragments: Fragment[], seconds = LIFETIME_SECONDS): void {
    if (fragments.length > 0) spend('memcached');
    for (const { key, html } of fragments) this.client.set(this.storedKey(key), Buffer.from(html), seconds, () => {});
  }

  /** For plain data. */
  async remember<Value>(
    key: string,
    seconds: number,
    make: () => Promise<Value>,
    mayBeKept: (value: Value) => boolean = () => true,
  ): Promise<Value> {
    const [kept] = await this.getMany([key]);
    if (kept !== undefined) return JSON.parse(kept) as Value;
    const value = await make();
    if (mayBeKept(value)) this.putMany([{ key, html: JSON.stringify(value) }], seconds);
    return value;
  }

  onApplicationShutdown(): void {
    this.client.end();
  }

  /** The client's own timeout does not fire against a frozen server. */
  private roundTrip<Result>(send: (done: (result?: Result) => void) => void): Promise<Result | undefined> {
    spend('memcached');
    return new Promise((resolve) => {
      const deadline = setTimeout(resolve, this.timeout, undefined);
      send((result) => {
        clearTimeout(deadline);
        resolve(result);
      });
    });
  }

  /** The site's secret keeps apart two sites that share a memcached. */
  private storedKey(key: string): string {
    return hash('sha256', [this.site.secrets.signing, buildId, currentWording(), key].join(':'), 'base64url');
  }
}
