import { collectionsWhere, Work } from '#archive/works';
import { sql, Sql, type Transaction } from '#platform/database';
import { defineEvent } from '#platform/events';

export const ITEM_STATUSES = ['unreviewed', 'approved', 'rejected'] as const;
export type ItemStatus = (typeof ITEM_STATUSES)[number];

export const CONCEALMENTS = ['unrevealed', 'anonymous'] as const;
export type Concealment = (typeof CONCEALMENTS)[number];

/** A work or a bookmark. */
export type Collectable = { workId: number; bookmarkId?: null } | { bookmarkId: number; workId?: null };

/** It is in its collection only while both sides approve. */
export interface CollectionItem extends Record<Concealment, boolean> {
  id: number;
  collectionId: number;
  workId: number | null;
  bookmarkId: number | null;
  creatorStatus: ItemStatus;
  collectionStatus: ItemStatus;
}

/** Its creators are to be told. */
export const itemNoticed = defineEvent<{ itemId: number; why: 'invited' | 'archived' | 'concealed' }>(
  'collection.itemNoticed',
);
export const itemAdded = defineEvent<{ itemId: number }>('collection.itemAdded');

/** With the items table as `ci`. */
export function itemsOf({ workId, bookmarkId }: Pick<Partial<CollectionItem>, 'workId' | 'bookmarkId'>): Sql {
  return workId ? sql`ci.workId = ${workId}` : sql`ci.bookmarkId = ${bookmarkId ?? 0}`;
}

export function concealmentColumn(flag: Concealment): Sql {
  return flag === 'anonymous' ? sql`anonymous` : sql`unrevealed`;
}

/** A column for a creator's form: the collections that they have said yes to. */
export function chosenCollectionsWhere(condition: Sql): Sql {
  return collectionsWhere(sql`${condition} AND ci.creatorStatus = 'approved'`);
}

/**
 * Call it inside `Works.change`, after any change to the work's items. The collection's approval does not count, so a
 * work is concealed while it awaits review.
 */
export async function concealByItems(tx: Transaction, work: Work): Promise<void> {
  const flags = await sql`
    SELECT MAX(anonymous) AS anonymous, MAX(unrevealed) AS unrevealed FROM collection_items WHERE workId = ${work.id} AND creatorStatus = 'approved'
  `.row<Record<Concealment, unknown>>(tx);
  for (const flag of CONCEALMENTS) work[flag] = Boolean(flags?.[flag]);
}
