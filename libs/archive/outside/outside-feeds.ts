import { Injectable } from '@nestjs/common';
import { assigning, Database, fromNow, sql, Sql, type Transaction } from '#platform/database';
import { type BackgroundWork, Events, listen } from '#platform/events';
import { type FeedDocument, type FeedEntry, MAX_ENTRIES } from '#text/feeds';
import { FeedProblem, type FetchedFeed } from './feed-fetcher.js';
import { matchAgain, noteMatches } from './followed-entries.js';
import { Leases } from './leases.js';
import { addressColumns, feedFollowed, feedLeft, type OutsideFeed } from './outside-feed.js';
import { Rings } from './rings.js';
import { entryHash, SeenEntries } from './seen-entries.js';

/** Entries are recognised long after they have left the Updates page. */
const MAX_SEEN = 3000;
/** An entry that is new to us comes first in Updates, unless its own date is older than this. */
const STILL_NEWS_MILLISECONDS = 3 * 86_400_000;

const UNDATED_AT_FIRST = 5;

/** Stores what is learnt of a feed, by a check or from its hub. */
@Injectable()
export class OutsideFeeds implements BackgroundWork {
  readonly listeners = [listen(feedLeft, 'feeds', ({ feedId }) => this.dropIfUnfollowed(feedId))];
  readonly schedules = [
    { name: 'drop the feeds of deleted accounts', everyMilliseconds: 3_600_000, run: () => this.dropAllUnfollowed() },
  ];

  constructor(
    private readonly db: Database,
    private readonly events: Events,
    private readonly leases: Leases,
    private readonly rings: Rings,
    private readonly seen: SeenEntries,
  ) {}

  /** Whether it had new entries. A feed that is as it was costs no write. */
  async noteFetched(feed: OutsideFeed, { document, validators, movedTo }: FetchedFeed): Promise<boolean> {
    const hasNews = document !== null && (await this.addEntries(feed, document));
    if (hasNews) await this.leases.noteDelivering(feed.id, false);
    if (document || feed.problem || validators.etag !== feed.etag || validators.lastModified !== feed.lastModified) {
      await this.db.transaction(async (tx) => {
        const columns = { ...validators, title: document?.title, problem: null, failingSince: null, restsUntil: null };
        const isThere = await sql`UPDATE outside_feeds SET ${assigning(columns)} WHERE id = ${feed.id}`.run(tx);
        if (isThere && document)
          await this.leases.want(tx, feed.id, trustedHub(feed, document), document.selfUrl ?? feed.url);
      });
    }
    if (movedTo && movedTo.href.length <= 2000) await this.move(feed, movedTo);
    return hasNews;
  }

  async noteProblem(feed: OutsideFeed, { message, facts }: FeedProblem): Promise<void> {
    if (message === feed.problem && !facts.restMilliseconds) return;
    await this.db.transaction(async (tx) => {
      await sql`
        UPDATE outside_feeds SET problem = ${message}, failingSince = COALESCE(failingSince, NOW(3)), restsUntil = ${fromNow(facts.restMilliseconds ?? 0)}
        WHERE id = ${feed.id}`.run(tx);
      if (facts.isGone) await this.leases.want(tx, feed.id, null);
    });
  }

  /** Whether any was new. */
  async addEntries(feed: Pick<OutsideFeed, 'id' | 'bodyHash'>, { entries }: FeedDocument): Promise<boolean> {
    const hashes = entries.map(({ identity }) => entryHash(feed.id, identity));
    const areKnown = await this.seen.areKnown(hashes);
    const unknown = entries
      .map((entry, index) => ({ ...entry, hash: hashes[index]! }))
      .filter((_, index) => !areKnown[index]);
    if (unknown.length === 0) return false;

    const outcome = await this.db.transaction(async (tx) => {
      if (!(await lockFeed(tx, feed.id))) return null;
      const stored = await hashesFrom(
        tx,
        sql`SELECT hash FROM outside_seen WHERE hash IN (${unknown.map(({ hash }) => hash)})`,
      );
      const fresh = unknown.filter(({ hash }) => !stored.some((one) => one.equals(hash)));
      if (fresh.length === 0) return { hasNews: false, forgotten: [] };
      await sql`INSERT INTO outside_seen (feedId, hash) VALUES ${fresh.map(({ hash }) => [feed.id, hash])}`.run(tx);
      const ids = await sql`
        INSERT INTO outside_entries (feedId, title, author, excerpt, url, words, publishedAt, listedAt) VALUES ${rowsOf(feed, fresh)} RETURNING id`.ids(
        tx,
      );
      await noteMatches(tx, sql`o.feedId = ${feed.id} AND e.id IN (${ids})`);
      return { hasNews: true, forgotten: await trim(tx, feed.id, hashes) };
    });
    if (!outcome) return false;
    await this.seen.add(unknown.map(({ hash }) => hash));
    await this.seen.remove(outcome.forgotten);
    return outcome.hasNews;
  }

  /** If its new address is followed already, its followers join those. */
  private move(feed: OutsideFeed, url: URL): Promise<void> {
    const address = addressColumns(url);
    return this.db.transaction(async (tx) => {
      const [otherId] = await sql`SELECT id FROM outside_feeds WHERE urlHash = ${address.urlHash} FOR UPDATE`.ids(tx);
      if (!otherId) await sql`UPDATE outside_feeds SET ${assigning(address)} WHERE id = ${feed.id}`.run(tx);
      if (!otherId || otherId === feed.id) return;
      const moved = await sql`
        SELECT id FROM outside_follows WHERE feedId IN (${[feed.id, otherId]}) AND userId IN (SELECT userId FROM outside_follows WHERE feedId = ${feed.id})`.ids(
        tx,
      );
      // Whoever follows both keeps what either would have shown.
      await sql`
        UPDATE outside_follows kept JOIN outside_follows old ON old.userId = kept.userId AND old.feedId = ${feed.id}
        SET kept.keywords = IF('' IN (kept.keywords, old.keywords), '', CONCAT(kept.keywords, ', ', old.keywords)),
          kept.pattern = IF('' IN (kept.pattern, old.pattern), '', CONCAT(kept.pattern, '|', old.pattern)) WHERE kept.feedId = ${otherId} AND kept.pattern <> old.pattern`.run(
        tx,
      );
      await sql`UPDATE IGNORE outside_follows SET feedId = ${otherId} WHERE feedId = ${feed.id}`.run(tx);
      await sql`DELETE FROM outside_follows WHERE feedId = ${feed.id}`.run(tx);
      await matchAgain(tx, moved);
      await this.revive(tx, otherId);
      await this.events.record(tx, feedLeft, { feedId: feed.id });
    });
  }

  /** For a feed that was gone, and has answered again. */
  async revive(tx: Transaction, feedId: number): Promise<void> {
    if (await sql`UPDATE outside_feeds SET ring = 0 WHERE id = ${feedId} AND ring IS NULL`.run(tx))
      await this.events.record(tx, feedFollowed, { feedId });
  }

  private async dropAllUnfollowed(): Promise<void> {
    const unfollowed = sql`SELECT id FROM outside_feeds f WHERE NOT EXISTS (SELECT 1 FROM outside_follows WHERE feedId = f.id)`;
    for (const id of await unfollowed.ids(this.db.read)) await this.dropIfUnfollowed(id);
  }

  private async dropIfUnfollowed(feedId: number): Promise<void> {
    const dropped = await this.db.transaction(async (tx) => {
      const feed = await lockFeed(tx, feedId);
      if (!feed || (await sql`SELECT 1 FROM outside_follows WHERE feedId = ${feedId} LIMIT 1`.row(tx))) return null;
      await this.leases.want(tx, feedId, null);
      const hashes = await hashesFrom(tx, sql`DELETE FROM outside_seen WHERE feedId = ${feedId} RETURNING hash`);
      await sql`DELETE FROM outside_feeds WHERE id = ${feedId}`.run(tx);
      return { ring: feed.ring, hashes };
    });
    if (!dropped) return;
    await this.seen.remove(dropped.hashes);
    await this.rings.move(feedId, dropped.ring, null);
  }
}

export function lockFeed(tx: Transaction, id: number): Promise<Pick<OutsideFeed, 'ring'> | undefined> {
  return sql`SELECT ring FROM outside_feeds WHERE id = ${id} FOR UPDATE`.row(tx);
}

/** Our secret would cross the network in the clear, and let others write into a feed that they otherwise could not. */
function trustedHub({ url }: OutsideFeed, { hubUrl }: FeedDocument): string | null {
  return url.startsWith('https:') && !hubUrl?.startsWith('https:') ? null : hubUrl;
}

async function hashesFrom(tx: Transaction, statement: Sql): Promise<Buffer[]> {
  return (await statement.rows<{ hash: Buffer }>(tx)).map(({ hash }) => hash);
}

/** What a feed holds when it is first read takes its place by date, and all but a few with no date go last. No entry is dated in the future. */
function rowsOf(
  { id, bodyHash }: Pick<OutsideFeed, 'id' | 'bodyHash'>,
  entries: FeedEntry[],
): (string | number | Date | null)[][] {
  const now = new Date();
  return entries.map(({ title, author, excerpt, url, words, publishedAt }, index) => {
    const date = publishedAt && publishedAt < now ? publishedAt : now;
    const isNews = bodyHash !== null && now.getTime() - date.getTime() < STILL_NEWS_MILLISECONDS;
    const isBacklog = bodyHash === null && !publishedAt && index >= UNDATED_AT_FIRST;
    return [id, title, author, excerpt, url, words, date, isNews ? now : isBacklog ? new Date(86_400_000) : date];
  });
}

/** Returns the hashes that were forgotten, which are none of those that the feed still lists. */
async function trim(tx: Transaction, feedId: number, listed: Buffer[]): Promise<Buffer[]> {
  const beyond = (table: Sql, order: Sql, kept: number): Promise<number[]> =>
    sql`SELECT id FROM ${table} WHERE feedId = ${feedId} ORDER BY ${order} LIMIT ${MAX_SEEN} OFFSET ${kept}`.ids(tx);
  await sql`DELETE FROM outside_entries WHERE id IN (${await beyond(sql`outside_entries`, sql`listedAt DESC, id`, MAX_ENTRIES)})`.run(
    tx,
  );
  const old = await beyond(sql`outside_seen`, sql`id DESC`, MAX_SEEN);
  return hashesFrom(tx, sql`DELETE FROM outside_seen WHERE id IN (${old}) AND hash NOT IN (${listed}) RETURNING hash`);
}
