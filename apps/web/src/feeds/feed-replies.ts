import { Injectable } from '@nestjs/common';
import { ATOM_TYPE, type WrittenFeed } from '#archive/feeds';
import { FragmentCache } from '#platform/cache';
import { Content, NotModified, Reply } from '../http/replies.js';
import { hasVersion, type Visit } from '../http/visit.js';

/** Sends a feed, or 304 to a reader that has it. */
@Injectable()
export class FeedReplies {
  constructor(private readonly cache: FragmentCache) {}

  async to(visit: Visit, feed: WrittenFeed, ifModifiedSince: string | undefined): Promise<Reply> {
    const version = feed.digest.toString('base64url', 0, 16);
    const [etag, modifiedAt] = [`W/"${version}"`, await this.firstSeenAt(feed.id, version)];
    const isKnown =
      visit.knownVersions.length > 0 ? hasVersion(visit, etag) : Date.parse(ifModifiedSince ?? '') >= modifiedAt;
    const reply = isKnown ? new NotModified() : new Content(ATOM_TYPE, feed.xml);
    if (feed.links) reply.withHeader('Link', feed.links);
    return reply
      .withHeader('ETag', etag)
      .withHeader('Last-Modified', new Date(modifiedAt).toUTCString())
      .withHeader('X-Robots-Tag', 'noindex');
  }

  /**
   * The newest entry's date would not do, since an edit or a removal leaves that as it is. HTTP counts whole seconds,
   * so each version gets a later one than the last. If the cache has forgotten, a reader just fetches the feed again.
   */
  private async firstSeenAt(id: string, version: string): Promise<number> {
    const key = `feed ${id}`;
    const [known, time = '0'] = (await this.cache.getMany([key]))[0]?.split(' ') ?? [];
    if (known === version) return Number(time);
    const now = Math.max(Math.floor(Date.now() / 1000) * 1000, Number(time) + 1000);
    this.cache.putMany([{ key, html: `${version} ${now}` }]);
    return now;
  }
}
