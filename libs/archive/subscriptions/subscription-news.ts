import { Injectable } from '@nestjs/common';
import type { TagRef } from '#archive/tags';
import { CREDITS, LISTED_FOR_MEMBERS, TAGS, type WorkFacts } from '#archive/works';
import { Database, Sql, deleteInBatches, listFrom, sql } from '#platform/database';
import { type Followed, type Subscription, followedColumn } from './subscriptions.js';

const BATCH_SIZE = 1000;
/** Long enough for any mail that a server's outage has held up. */
const DAYS_RELEASES_KEPT = 30;

/** A new work, or with `chapterId` a new chapter. */
export interface News extends Pick<
  WorkFacts,
  'id' | 'title' | 'summary' | 'credits' | 'anonymous' | 'wordCount' | 'postedChapters' | 'expectedChapters'
> {
  tags: TagRef[];
  chapterId: number | null;
  chapterNumber: number;
  chapterTitle: string;
  chapterWords: number;
}

export type Subscriber = Pick<Subscription, 'id' | 'workId' | 'seriesId' | 'creatorUserId'> & { userId: number };

/** Who is told of what. A round takes the releases that are ready, and each subscription gets those that are its to tell. */
@Injectable()
export class SubscriptionNews {
  constructor(private readonly db: Database) {}

  /** An unrevealed work waits. So does an anonymous one, for those who follow its creators. */
  async claim(round: number): Promise<void> {
    await deleteInBatches(this.db, sql`DELETE FROM releases WHERE round < ${round - DAYS_RELEASES_KEPT * 86_400_000}`);
    await this.db.transaction(async (tx) => {
      // Mail for the first claim may have gone by now, and would not tell of a second.
      if (await sql`SELECT 1 FROM releases WHERE round = ${round} LIMIT 1`.row(tx)) return;
      await sql`
        UPDATE releases r JOIN works w ON w.id = r.workId SET r.round = ${round}
        WHERE r.round IS NULL AND NOT w.unrevealed AND (r.audience = 'work' OR r.chapterId IS NOT NULL OR NOT w.anonymous)`.run(
        tx,
      );
    });
  }

  /** The ids of the subscriptions that may have news in this round, in batches. */
  async *concerned(round: number): AsyncGenerator<number[]> {
    const released = sql`r.round = ${round} AND r.audience`;
    const followed = await sql`
      SELECT 'Work' AS type, r.workId AS id FROM releases r WHERE ${released} = 'work' AND r.chapterId IS NOT NULL
      UNION SELECT 'Series', sw.seriesId FROM releases r JOIN series_works sw ON sw.workId = r.workId WHERE ${released} = 'work'
      UNION SELECT 'User', cr.userId FROM releases r JOIN creatorships cr ON cr.workId = r.workId WHERE ${released} = 'creators'
    `.rows<Followed>(this.db.read);

    for (const one of followed) {
      for (let afterUserId: number | undefined = 0; afterUserId !== undefined;) {
        const batch: Subscriber[] = await sql`
          SELECT id, userId FROM subscriptions WHERE ${followedColumn(one)} = ${one.id} AND userId > ${afterUserId} ORDER BY userId LIMIT ${BATCH_SIZE}
        `.rows(this.db.read);
        if (batch.length > 0) yield batch.map(({ id }) => id);
        afterUserId = batch[BATCH_SIZE - 1]?.userId;
      }
    }
  }

  /** As things stand now. A chapter of a work that is itself news is left out. */
  async for(subscriber: Subscriber, round: number): Promise<News[]> {
    const rows = await sql`
      SELECT w.id, w.title, w.summary, w.anonymous, w.wordCount, w.postedChapters, w.expectedChapters, ${CREDITS} AS credits, ${TAGS} AS tags,
        r.chapterId, c.title AS chapterTitle, c.wordCount AS chapterWords,
        (SELECT COUNT(*) FROM chapters WHERE workId = w.id AND NOT draft AND position <= c.position) AS chapterNumber
      FROM releases r STRAIGHT_JOIN works w ON w.id = r.workId LEFT JOIN chapters c ON c.id = r.chapterId
      WHERE r.round = ${round} AND ${LISTED_FOR_MEMBERS} AND (r.chapterId IS NULL OR c.id IS NOT NULL) AND ${toldBy(subscriber)}
      ORDER BY w.id, c.position`.rows<Omit<News, 'tags'> & { tags: string | null }>(this.db.read);
    const newWorks = new Set(rows.filter(({ chapterId }) => !chapterId).map(({ id }) => id));
    return rows
      .filter(({ id, chapterId }) => !chapterId || !newWorks.has(id))
      .map((row) => ({ ...row, tags: listFrom(row.tags) }));
  }
}

/** Of one member's subscriptions that cover a release, the work's tells it, or else the oldest series', or else the oldest creator's. */
function toldBy({ id, userId, workId, seriesId, creatorUserId }: Subscriber): Sql {
  const own = sql`o.userId = ${userId} AND (r.wasHeld OR o.createdAt <= r.createdAt)`;
  const byWork = sql`(SELECT o.id FROM subscriptions o WHERE o.workId = r.workId AND r.chapterId IS NOT NULL AND ${own})`;
  const bySeries = sql`(SELECT MIN(o.id) FROM series_works sw STRAIGHT_JOIN subscriptions o ON o.seriesId = sw.seriesId
    WHERE sw.workId = r.workId AND ${own} AND NOT (SELECT hidden FROM series WHERE id = sw.seriesId))`;
  const byCreator = sql`(SELECT MIN(o.id) FROM creatorships cr STRAIGHT_JOIN subscriptions o ON o.creatorUserId = cr.userId WHERE cr.workId = r.workId AND ${own})`;
  const among = workId
    ? sql`r.audience = 'work' AND r.workId = ${workId}`
    : seriesId
      ? sql`r.audience = 'work' AND r.workId IN (SELECT workId FROM series_works WHERE seriesId = ${seriesId})`
      : sql`r.audience = 'creators' AND NOT w.anonymous AND r.workId IN (SELECT workId FROM creatorships WHERE userId = ${creatorUserId})`;
  return sql`${among} AND COALESCE(${byWork}, ${bySeries}, ${byCreator}) = ${id}`;
}
