import { createHmac, timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { hashOf } from '#platform/credentials';
import { Database, sql } from '#platform/database';
import { Events } from '#platform/events';
import { FeedFetcher, FeedProblem } from './feed-fetcher.js';
import { Leases } from './leases.js';
import { feedPinged, type OutsideFeed } from './outside-feed.js';
import { OutsideFeeds } from './outside-feeds.js';

export interface Push {
  bytes: Buffer;
  contentType: string;
  signature: string;
}

/** What other sites' hubs deliver. */
@Injectable()
export class Pushes {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly feeds: OutsideFeeds,
    private readonly fetcher: FeedFetcher,
    private readonly leases: Leases,
  ) {}

  /** False if the lease has been given up. A wrong signature is ignored, and its sender is not told so. */
  async receive(key: string, { bytes, contentType, signature }: Push): Promise<boolean> {
    const lease = await this.leases.withKey(key);
    const feed =
      lease && (await sql`SELECT * FROM outside_feeds WHERE id = ${lease.feedId}`.row<OutsideFeed>(this.db.read));
    if (!feed) return false;
    if (!isSigned(bytes, signature, this.leases.secretOf(lease))) return true;

    await this.leases.noteDelivering(feed.id, true);
    try {
      await this.feeds.addEntries(feed, await this.fetcher.read({ bytes, contentType, url: feed.url }));
    } catch (error) {
      if (!(error instanceof FeedProblem)) throw error;
      // Some hubs say only that there is news.
      await this.db.transaction((tx) => this.events.record(tx, feedPinged, { feedId: feed.id }));
    }
    return true;
  }
}

function isSigned(bytes: Buffer, signature: string, secret: string): boolean {
  const [, method, hex] = /^(sha(?:1|256|384|512))=([\da-f]+)$/.exec(signature.trim().toLowerCase()) ?? [];
  return (
    method !== undefined &&
    timingSafeEqual(hashOf(createHmac(method, secret).update(bytes).digest('hex')), hashOf(hex!))
  );
}
