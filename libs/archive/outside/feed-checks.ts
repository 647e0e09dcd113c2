import { Injectable } from '@nestjs/common';
import { Site } from '#platform/config';
import { Database, sql } from '#platform/database';
import { type BackgroundWork, listen, type Schedule } from '#platform/events';
import { Flags } from '#platform/flags';
import { Errands } from '#platform/outbound';
import { FeedFetcher, FeedProblem } from './feed-fetcher.js';
import { HostLines } from './host-lines.js';
import { IS_PUSHED } from './leases.js';
import { feedFollowed, feedPinged, type OutsideFeed } from './outside-feed.js';
import { OutsideFeeds } from './outside-feeds.js';
import { Rings } from './rings.js';
import { SeenEntries } from './seen-entries.js';

/** After this long the worker looks up, in case it has been paused. */
const STRETCH_MILLISECONDS = 5000;

type DueFeed = OutsideFeed & { isPushed: number };

const IS_DUE = sql`f.ring IS NOT NULL AND (f.restsUntil IS NULL OR f.restsUntil <= NOW(3))`;

/** The way of a feed: its ring turns, it waits for its host, a worker checks it, and the result picks its next ring. */
@Injectable()
export class FeedChecks implements BackgroundWork {
  readonly listeners = [
    listen(feedFollowed, 'feeds', ({ feedId }) => this.rings.move(feedId, 0, 0)),
    listen(feedPinged, 'feeds', ({ feedId }) => this.lineUp([feedId])),
  ];

  private readonly polling = { everyMilliseconds: this.site.settings.feeds.pollInterval };
  readonly schedules: Schedule[] = [
    { ...this.polling, name: 'turn the rings of feeds', run: () => this.turn() },
    { ...this.polling, name: 'check outside feeds', runsOn: 'every worker', run: () => this.checkWaiting() },
    {
      name: 'refill the seen entries',
      everyMilliseconds: 10 * this.polling.everyMilliseconds,
      run: () => this.seen.rebuildIfLost(),
    },
  ];

  private readonly errands = new Errands('check a feed', this.site.settings.feeds.fetchesAtOnce);

  constructor(
    private readonly db: Database,
    private readonly feeds: OutsideFeeds,
    private readonly fetcher: FeedFetcher,
    private readonly flags: Flags,
    private readonly lines: HostLines,
    private readonly rings: Rings,
    private readonly seen: SeenEntries,
    private readonly site: Site,
  ) {}

  private async turn(): Promise<void> {
    if (this.flags.isOn('outside-feeds')) await this.lineUp(await this.rings.turn());
  }

  private async lineUp(ids: number[]): Promise<void> {
    if (ids.length === 0) return;
    await this.lines.join(
      await sql`SELECT f.id, f.host FROM outside_feeds f WHERE f.id IN (${ids}) AND ${IS_DUE}`.rows(this.db.read),
    );
  }

  private async checkWaiting(): Promise<void> {
    for (const until = Date.now() + STRETCH_MILLISECONDS; Date.now() < until && this.flags.isOn('outside-feeds');) {
      await this.errands.untilRoom();
      const taken = await this.lines.take(this.errands.room);
      if (!taken) return;
      const feeds = await sql`
        SELECT f.*, ${IS_PUSHED} AS isPushed
        FROM outside_feeds f WHERE f.id IN (${taken.map(({ feedId }) => feedId)}) AND ${IS_DUE}`.rows<DueFeed>(
        this.db.read,
      );
      for (const { host, feedId } of taken) {
        const feed = feeds.find(({ id }) => id === feedId);
        this.errands.start(host, async () => this.lines.release(host, feed && (await this.check(feed))));
      }
    }
  }

  /** Returns how long its host has asked to be left alone. */
  private async check(feed: DueFeed): Promise<number> {
    try {
      const fetched = await this.fetcher.fetch(new URL(feed.url), feed);
      const hasNews = await this.feeds.noteFetched(feed, fetched);
      await this.moveTo(hasNews ? { ...feed, isPushed: 0 } : feed, feed.ring! + (hasNews ? -1 : 1));
      return 0;
    } catch (error) {
      if (!(error instanceof FeedProblem)) throw error;
      const { isOurFault, isGone, isHostBusy, restMilliseconds = 0 } = error.facts;
      if (isOurFault) return 0;
      await this.feeds.noteProblem(feed, error);
      // One failure may be a passing one.
      await this.moveTo(feed, isGone ? null : feed.ring! + (feed.problem ? 1 : 0));
      return isHostBusy ? restMilliseconds : 0;
    }
  }

  /** One that a hub pushes is checked only in case the hub fails, in the two slowest rings. */
  private async moveTo(feed: DueFeed, wanted: number | null): Promise<void> {
    const { slowest } = this.rings;
    const ring = wanted === null ? null : Math.max(0, feed.isPushed ? slowest - 1 : 0, Math.min(wanted, slowest));
    if (ring === feed.ring) return;
    const isThere = await this.db.transaction((tx) =>
      sql`UPDATE outside_feeds SET ring = ${ring} WHERE id = ${feed.id}`.run(tx),
    );
    await this.rings.move(feed.id, feed.ring, isThere ? ring : null);
  }
}
