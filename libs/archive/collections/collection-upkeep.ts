import { Injectable } from '@nestjs/common';
import { bookmarkChanged, bookmarkedItemCountFor } from '#archive/bookmarks';
import { collectionItemsChanged, IS_COLLECTED, workChanged, workConcealed, Works } from '#archive/works';
import { assigning, Database, deleteInBatches, Sql, sql } from '#platform/database';
import { type BackgroundWork, defineEvent, Events, listen } from '#platform/events';
import { collectionChanged, collectionMoved, familyOf } from './collection.js';
import { ItemChanges } from './item-changes.js';
import type { CollectionItem } from './item.js';

const BATCH_SIZE = 100;

const recountDue = defineEvent<{ collectionId: number }>('collection.recountDue');
const itemsToRefresh = defineEvent<{ collectionId: number; afterId: number }>('collection.itemsToRefresh');

/** Keeps each collection's counts, and carries a move or a deletion to its items. */
@Injectable()
export class CollectionUpkeep implements BackgroundWork {
  readonly listeners = [
    listen(collectionItemsChanged, 'tags', ({ collectionId }) => this.markStale(sql`${collectionId}`)),
    listen(workChanged, 'tags', ({ workId }) => this.markHolding(sql`ci.workId = ${workId}`)),
    listen(workConcealed, 'tags', ({ workId }) => this.markHolding(sql`ci.workId = ${workId}`)),
    listen(bookmarkChanged, 'tags', ({ bookmarkId }) => this.markHolding(sql`ci.bookmarkId = ${bookmarkId}`)),
    listen(recountDue, 'collections', ({ collectionId }) => this.recount(collectionId)),
    listen(collectionMoved, 'collections', ({ collectionId }, eventId) =>
      this.events.continueWith(eventId, itemsToRefresh, { collectionId, afterId: 0 }),
    ),
    listen(itemsToRefresh, 'collections', ({ collectionId, afterId }, eventId) =>
      this.refresh(collectionId, afterId, eventId),
    ),
  ];

  constructor(
    private readonly changes: ItemChanges,
    private readonly db: Database,
    private readonly events: Events,
    private readonly works: Works,
  ) {}

  /** For a deleted collection whose challenge has gone. True if there is more to do. */
  async purgeSome(collectionId: number): Promise<boolean> {
    const itemIds =
      await sql`SELECT id FROM collection_items WHERE collectionId = ${collectionId} LIMIT ${BATCH_SIZE}`.ids(
        this.db.read,
      );
    for (const id of itemIds)
      await this.db.transaction((tx) =>
        this.changes.change(tx, id, () => sql`DELETE FROM collection_items WHERE id = ${id}`.run(tx)),
      );
    if (itemIds.length > 0) return true;
    await deleteInBatches(this.db, sql`DELETE FROM collection_participants WHERE collectionId = ${collectionId}`);
    await this.db.transaction((tx) => sql`DELETE FROM collections WHERE id = ${collectionId}`.run(tx));
    return false;
  }

  private markHolding(condition: Sql): Promise<void> {
    return this.markStale(sql`SELECT ci.collectionId FROM collection_items ci WHERE ${condition}`);
  }

  /** One count serves all the changes that come before it begins, so a reveal does not count 2,000 times. */
  private async markStale(collectionIds: Sql): Promise<void> {
    const fresh = await sql`
      SELECT DISTINCT co.id FROM collections changed JOIN collections co ON co.id IN (changed.id, changed.parentId)
      WHERE changed.id IN (${collectionIds}) AND NOT co.isStale`.ids(this.db.read);
    for (const collectionId of fresh) {
      await this.db.transaction(async (tx) => {
        if (await sql`UPDATE collections SET isStale = TRUE WHERE id = ${collectionId} AND NOT isStale`.run(tx))
          await this.events.record(tx, recountDue, { collectionId });
      });
    }
  }

  private async recount(collectionId: number): Promise<void> {
    await this.db.transaction((tx) => sql`UPDATE collections SET isStale = FALSE WHERE id = ${collectionId}`.run(tx));
    const items = sql`collection_items ci WHERE ci.collectionId IN ${familyOf(collectionId)} AND ${IS_COLLECTED}`;
    const works = await sql`
      SELECT COUNT(*) AS works, COUNT(IF(w.restricted, NULL, 1)) AS publicWorks FROM works w
      WHERE w.id IN (SELECT ci.workId FROM ${items}) AND NOT w.draft AND NOT w.hidden AND NOT w.deleted`.row<
      Record<string, number>
    >(this.db.read);
    const marked = sql`b.id IN (SELECT ci.bookmarkId FROM ${items})`;
    const bookmarks = await sql`
      SELECT ${bookmarkedItemCountFor({ id: 0, username: '' }, marked)} AS bookmarks, ${bookmarkedItemCountFor(null, marked)} AS publicBookmarks`.row<
      Record<string, number>
    >(this.db.read);

    await this.db.transaction(async (tx) => {
      await sql`UPDATE collections SET ${assigning({ ...works, ...bookmarks })} WHERE id = ${collectionId}`.run(tx);
      await this.events.record(tx, collectionChanged, { collectionId });
    });
  }

  private async refresh(collectionId: number, afterId: number, eventId: number): Promise<void> {
    const items =
      await sql`SELECT * FROM collection_items WHERE collectionId = ${collectionId} AND id > ${afterId} ORDER BY id LIMIT ${BATCH_SIZE}`.rows<CollectionItem>(
        this.db.read,
      );
    if (items.length === 0) return;
    await this.db.transaction(async (tx) => {
      await this.works.refresh(
        tx,
        items.flatMap(({ workId }) => workId ?? []),
      );
      for (const id of items.flatMap(({ bookmarkId }) => bookmarkId ?? []))
        await this.changes.ofBookmark(tx, id, () => Promise.resolve());
    });
    await this.events.continueWith(eventId, itemsToRefresh, { collectionId, afterId: items.at(-1)!.id });
  }
}
