import { Injectable } from '@nestjs/common';
import { bookmarkChanged, type ItemColumns, itemOf } from '#archive/bookmarks';
import { collectionItemsChanged, Work, Works } from '#archive/works';
import { sql, type Transaction } from '#platform/database';
import { Events } from '#platform/events';
import { type CollectionItem, concealByItems } from './item.js';

/** Every change to an item happens in here, so that its work's states and the search index follow in the same transaction. */
@Injectable()
export class ItemChanges {
  constructor(
    private readonly events: Events,
    private readonly works: Works,
  ) {}

  /** Locks the work or the bookmark first, as its own form does. `edit` gets the item as it is by then. */
  async change(
    tx: Transaction,
    itemId: number,
    edit: (item: CollectionItem, work?: Work) => Promise<unknown>,
  ): Promise<void> {
    const load = (): Promise<CollectionItem | undefined> =>
      sql`SELECT * FROM collection_items WHERE id = ${itemId}`.row(tx);
    const found = await load();
    if (!found) return;
    const editIfThere = async (work?: Work): Promise<void> => {
      const item = await load();
      if (item) await edit(item, work);
      await this.events.record(tx, collectionItemsChanged, { collectionId: found.collectionId });
    };
    if (!found.workId) return this.ofBookmark(tx, found.bookmarkId!, editIfThere);
    await this.works.change(tx, found.workId, async (work) => {
      await editIfThere(work);
      await concealByItems(tx, work);
    });
  }

  async ofBookmark(tx: Transaction, bookmarkId: number, edit: () => Promise<void>): Promise<void> {
    const bookmark =
      await sql`SELECT workId, seriesId, externalId FROM bookmarks WHERE id = ${bookmarkId} FOR UPDATE`.row<ItemColumns>(
        tx,
      );
    if (!bookmark) return;
    await edit();
    await this.events.record(tx, bookmarkChanged, { bookmarkId, item: itemOf(bookmark) });
  }
}
