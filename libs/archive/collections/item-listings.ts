import { Injectable } from '@nestjs/common';
import { bylineOf, type Creator, CREDITS, type Credits, IS_COLLECTED, LISTED_FOR_MEMBERS } from '#archive/works';
import { counting, Database, jsonList, listFrom, type Paged, pageOfRows, Sql, sql, TOTAL } from '#platform/database';
import type { Collection } from './collection.js';
import { isItemOf } from './item-review.js';
import { type CollectionItem, type Concealment, concealmentColumn } from './item.js';

const ITEMS_ON_A_PAGE = 50;

const CONDITIONS = {
  unreviewed_by_collection: sql`ci.collectionStatus = 'unreviewed' AND ci.creatorStatus <> 'rejected'`,
  unreviewed_by_user: sql`ci.creatorStatus = 'unreviewed' AND ci.collectionStatus <> 'rejected'`,
  approved: IS_COLLECTED,
  rejected_by_collection: sql`ci.collectionStatus = 'rejected'`,
  rejected_by_user: sql`ci.creatorStatus = 'rejected'`,
};

export type ItemPile = keyof typeof CONDITIONS;

export interface ListedItem extends CollectionItem {
  collectionName: string;
  collectionTitle: string;
  createdAt: Date;
  /** Null for a bookmark, and for a work that the viewer may no longer be told of. */
  title: string | null;
  draft: boolean;
  creators: Pick<Creator, 'pseud' | 'username'>[];
}

const TABLES = sql`collection_items ci JOIN collections co ON co.id = ci.collectionId
  LEFT JOIN works w ON w.id = ci.workId LEFT JOIN bookmarks b ON b.id = ci.bookmarkId`;
const IS_THERE = sql`co.name IS NOT NULL AND (b.id IS NOT NULL OR NOT w.deleted)`;
const IS_OPEN_TO_MAINTAINERS = sql`IF(b.id IS NULL, NOT w.hidden, NOT b.isPrivate AND NOT b.hidden)`;

/** A column: how many invitations wait for a member's answer. */
export function invitedItemCountOf(userId: number): Sql {
  return sql`(SELECT COUNT(*) FROM ${TABLES} WHERE ${IS_THERE} AND ${isItemOf(userId)} AND ${CONDITIONS.unreviewed_by_user})`;
}

/** The pages on which each side manages its items. */
@Injectable()
export class ItemListings {
  constructor(private readonly db: Database) {}

  /**
   * The one place where maintainers see the names behind anonymous works, and only of those whose creators have said yes.
   * An invitation must not follow a work that is later concealed elsewhere.
   */
  in(collection: Collection, pile: ItemPile, page: number): Promise<Paged<ListedItem>> {
    const isEntrusted = sql`ci.creatorStatus = 'approved'`;
    const condition = sql`ci.collectionId = ${collection.id} AND ${IS_OPEN_TO_MAINTAINERS} AND ${CONDITIONS[pile]}`;
    return this.pageOf(condition, isEntrusted, page);
  }

  of(userId: number, pile: ItemPile, page: number): Promise<Paged<ListedItem>> {
    return this.pageOf(sql`${isItemOf(userId)} AND ${CONDITIONS[pile]}`, sql`TRUE`, page);
  }

  /** Of a collection's items, or a member's. `unrevealed` and `anonymous` count those that still conceal a work. */
  async countsOf(
    owner: { collectionId: number } | { userId: number },
  ): Promise<Record<ItemPile | Concealment, number>> {
    const flagged = (flag: Concealment): Sql => sql`ci.${concealmentColumn(flag)} AND ci.creatorStatus = 'approved'`;
    const counted = { ...CONDITIONS, unrevealed: flagged('unrevealed'), anonymous: flagged('anonymous') };
    const condition =
      'userId' in owner
        ? isItemOf(owner.userId)
        : sql`ci.collectionId = ${owner.collectionId} AND ${IS_OPEN_TO_MAINTAINERS}`;
    return (await sql`SELECT ${counting(counted)} FROM ${TABLES} WHERE ${IS_THERE} AND ${condition}`.row<
      Record<ItemPile | Concealment, number>
    >(this.db.read))!;
  }

  private async pageOf(condition: Sql, isEntrusted: Sql, page: number): Promise<Paged<ListedItem>> {
    type Row = ListedItem & {
      total: number;
      credits: Credits;
      isEntrusted: number;
      isAnonymous: boolean;
      bookmarker: string | null;
    };
    const found = await pageOfRows(page, ITEMS_ON_A_PAGE, (limit) =>
      sql`
        SELECT ci.*, co.name AS collectionName, co.title AS collectionTitle, page.total, w.draft, w.anonymous AS isAnonymous,
          ${isEntrusted} AS isEntrusted, IF(${isEntrusted} OR ${LISTED_FOR_MEMBERS}, w.title, NULL) AS title, ${CREDITS} AS credits,
          (SELECT ${jsonList(sql`'pseud', p.name, 'username', u.username`, sql`p.id`)} FROM pseuds p JOIN users u ON u.id = p.userId WHERE p.id = b.pseudId) AS bookmarker
        FROM ${TABLES} JOIN (SELECT ci.id, ${TOTAL} FROM ${TABLES} WHERE ${IS_THERE} AND ${condition} ORDER BY ci.id DESC ${limit}) page ON page.id = ci.id
        ORDER BY ci.id DESC`.rows<Row>(this.db.read),
    );
    const items = found.items.map(({ credits, bookmarker, isAnonymous, ...item }) => {
      // A work that is anonymous through another collection is not this one's to unmask.
      const audience = item.isEntrusted && item.anonymous ? 'creator' : 'anyone';
      const { creators } = bylineOf(
        { anonymous: isAnonymous, credits: item.title === null ? null : credits },
        audience,
      );
      return { ...item, creators: item.bookmarkId ? listFrom<Creator>(bookmarker) : creators };
    });
    return { ...found, items };
  }
}
