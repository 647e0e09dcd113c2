import { Injectable } from '@nestjs/common';
import { newsSaved } from '#archive/news';
import { Indexer } from '#archive/search';
import { seriesChanged } from '#archive/series';
import { TagGraph, type TagRef } from '#archive/tags';
import { collectionItemsChanged, listedFor, workChanged, workConcealed } from '#archive/works';
import { Database, inBatches, Sql, sql } from '#platform/database';
import { type BackgroundWork, listen } from '#platform/events';
import type { FeedSubject } from './topics.js';

const BATCH_SIZE = 500;

/** About a day's minutes, and prime, since a cluster's ids go up in steps. */
const SWEEP_SLICES = 1439;

/** Marks the subscriptions whose feeds may have changed. Whether one has is found out when it is written. */
@Injectable()
export class HubChanges implements BackgroundWork {
  readonly listeners = [
    ...[workChanged, workConcealed].flatMap((event) => [
      listen(event, 'feeds', ({ workId }) => this.noteWork(workId)),
      listen(event, 'search-feeds', ({ workId }) => this.noteTagsOf(workId)),
    ]),
    listen(seriesChanged, 'feeds', ({ seriesId }) => this.mark([`series ${seriesId}`])),
    listen(collectionItemsChanged, 'feeds', ({ collectionId }) => this.noteCollection(collectionId)),
    listen(newsSaved, 'feeds', () => this.mark(['news'])),
  ];
  /** For what no event here covers, such as wrangling or a new name. It goes a slice at a time, so that real news never waits behind it. */
  readonly schedules = [
    {
      name: 'sweep the hub’s subscriptions',
      everyMilliseconds: 60_000,
      run: () => this.markWhere(sql`id % ${SWEEP_SLICES} = ${Math.floor(Date.now() / 60_000) % SWEEP_SLICES}`),
    },
  ];

  constructor(
    private readonly db: Database,
    private readonly indexer: Indexer,
  ) {}

  private async noteWork(workId: number): Promise<void> {
    const subjects = sql`
      SELECT ${`work ${workId}`} AS subject
      UNION SELECT CONCAT('user ', userId) FROM creatorships WHERE workId = ${workId}
      UNION SELECT CONCAT('series ', seriesId) FROM series_works WHERE workId = ${workId}
      UNION SELECT CONCAT('collection ', collectionId) FROM collection_items WHERE workId = ${workId}
      UNION SELECT CONCAT('collection ', co.parentId) FROM collection_items ci JOIN collections co ON co.id = ci.collectionId
        WHERE ci.workId = ${workId} AND co.parentId IS NOT NULL`;
    await this.mark((await subjects.rows<{ subject: FeedSubject }>(this.db.read)).map(({ subject }) => subject));
  }

  private async noteTagsOf(workId: number): Promise<void> {
    if (
      !(await sql`SELECT 1 FROM hub_subscriptions WHERE subject = 'search' OR subject LIKE 'tag %' LIMIT 1`.row(
        this.db.read,
      ))
    )
      return;
    const own = await sql`
      SELECT t.id, t.type, t.name FROM works w JOIN taggings tg ON tg.workId = w.id JOIN tags t ON t.id = tg.tagId WHERE w.id = ${workId} AND ${listedFor(null)}
    `.rows<TagRef>(this.db.read);
    if (own.length === 0) return;
    const { direct, inherited } = (
      await TagGraph.load(
        this.db.read,
        own.map(({ id }) => id),
      )
    ).filtersOf(own);
    const subjects: FeedSubject[] = [
      'search',
      ...[...own, ...direct, ...inherited].map(({ id }) => `tag ${id}` as const),
    ];
    if (!(await sql`SELECT 1 FROM hub_subscriptions WHERE subject IN (${subjects}) LIMIT 1`.row(this.db.read))) return;
    await this.indexer.indexes.works.update([workId], { untilVisible: true });
    await this.mark(subjects);
  }

  private async noteCollection(id: number): Promise<void> {
    const parentIds = await sql`SELECT parentId AS id FROM collections WHERE id = ${id} AND parentId IS NOT NULL`.ids(
      this.db.read,
    );
    await this.mark([id, ...parentIds].map((one) => `collection ${one}` as const));
  }

  private mark(subjects: FeedSubject[]): Promise<void> {
    return this.markWhere(sql`subject IN (${subjects})`);
  }

  /** One that is waiting for a retry goes on waiting. */
  private async markWhere(condition: Sql): Promise<void> {
    const all = await sql`SELECT id FROM hub_subscriptions WHERE ${condition} AND expiresAt > NOW(3)`.ids(this.db.read);
    for (const ids of inBatches(all, BATCH_SIZE))
      await this.db.transaction((tx) =>
        sql`UPDATE hub_subscriptions SET changes = changes + 1, dueAt = COALESCE(dueAt, GREATEST(NOW(3), restsUntil)) WHERE id IN (${ids})`.run(
          tx,
        ),
      );
  }
}
