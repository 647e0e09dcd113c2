import { createHmac } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { SiteFace } from '#archive/settings';
import { Site, buildId } from '#platform/config';
import { currentWording } from '#platform/i18n';
import { ADULT_COOKIE, type Cookie, FLASH_COOKIE, SESSION_COOKIE, WROTE_COOKIE } from './cookies.js';
import { Content, NotModified, Page, type Reply } from './replies.js';
import { type Visit, isWrite, visitOf } from './visit.js';

/** Every guest gets the same page, so nginx can keep it. nginx/page-cache.conf.hbs is the other half of this. */
@Injectable()
export class GuestPages {
  private readonly freshSeconds: number;
  /** The last part of that time. One request then revalidates the page while the others still get it, so a crowd never comes through at once. */
  private readonly graceSeconds: number;
  private readonly edition: string;

  constructor(
    private readonly face: SiteFace,
    private readonly site: Site,
  ) {
    this.freshSeconds = Math.ceil(site.settings.pageCache.freshFor / 1000);
    this.graceSeconds = Math.floor(this.freshSeconds / 3);
    this.edition = JSON.stringify([buildId, site.settings.site]);
  }

  /** Answers 304 without calling `show` if the asker has the page already. `basis` must change whenever the page would. */
  async unlessUnchanged(visit: Visit, basis: object, show: () => Promise<Reply>): Promise<Reply> {
    if (!isSameForAll(visit)) return show();
    const view = [this.face.now.edition, currentWording(), visit.url, visit.cookies[ADULT_COOKIE]];
    const etag = this.etagOf(JSON.stringify([view, basis]));
    if (visit.knownVersions.includes(etag)) return new NotModified().withHeader('ETag', etag);
    const reply = await show();
    return reply instanceof Page && reply.cookies.length === 0 ? reply.withHeader('ETag', etag) : reply;
  }

  /** Lets nginx keep a reply that every guest would get, and returns the body to send. */
  offerToCache(response: FastifyReply, reply: Reply, html: string): string {
    const visit = visitOf(response.request);
    if (!isSameForAll(visit) || !reply.canBeKept) return html;
    // nginx reads these in this order, and gives the visitor the last as Cache-Control.
    response.headers({
      'Cache-Control': `stale-while-revalidate=${this.graceSeconds}`,
      'X-Accel-Expires': this.freshSeconds - this.graceSeconds,
      'X-Keepsake-Cache-Control': response.getHeader('Cache-Control'),
    });
    if (!(reply instanceof Page || reply instanceof Content)) return html;

    const etag = reply.headers.ETag ?? this.etagOf(html);
    response.header('ETag', etag);
    if (!visit.knownVersions.includes(etag)) return html;
    response.status(304);
    return '';
  }

  /** Takes a guest past the cache until every page from before their write has run out. */
  cookieAfterWrite(): Cookie {
    return { name: WROTE_COOKIE, value: '1', seconds: this.freshSeconds + 2 };
  }

  private etagOf(content: string): string {
    const hash = createHmac('sha256', this.site.secrets.signing).update(`page ${this.edition}`).update(content);
    return `W/"${hash.digest('base64url').slice(0, 22)}"`;
  }
}

function isSameForAll(visit: Visit): boolean {
  return !isWrite(visit) && !visit.member && !visit.cookies[SESSION_COOKIE] && !visit.cookies[FLASH_COOKIE];
}
