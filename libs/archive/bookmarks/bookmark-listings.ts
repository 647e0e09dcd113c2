import { Injectable } from '@nestjs/common';
import {
  SERIES_IS_GONE,
  type SeriesCard,
  seriesCardFor,
  seriesCardFrom,
  seriesIsListedFor,
  seriesWantedBy,
} from '#archive/series';
import type { TagRef } from '#archive/tags';
import { asAdmin, asMember, isMutedBy, type Member, type Viewer } from '#archive/users';
import {
  type Author,
  blocksATagOf,
  blocksLanguage,
  type CollectionRef,
  collectionsWhere,
  type FilterCount,
  IS_COLLECTED,
  IS_GONE,
  listedColumns,
  listedFor,
  listedFrom,
  listedOrMysteryFor,
  type ListedRow,
  type ListedWork,
  PAGE_SIZE,
  sifts,
  wantedBy,
} from '#archive/works';
import { Database, listFrom, type Paged, pageOfRows, Sql, sql, TOTAL } from '#platform/database';
import { NotFound } from '#platform/rules';
import type { CleanHtml } from '#text';
import { BOOKMARK_TAGS, CHOSEN_COLLECTIONS, columnOf, type Item, type ItemColumns, itemOf } from './bookmark.js';
import { EXTERNAL_WORK, type ExternalWork, externalWorkFrom } from './external-works.js';

/** A bookmark as one viewer sees it. Just one of `work`, `series` and `external` is there, unless the item has been deleted. */
export interface ListedBookmark {
  id: number;
  userId: number;
  pseudId: number;
  username: string;
  pseud: string;
  notes: CleanHtml;
  tags: Pick<TagRef, 'id' | 'name'>[];
  collections: CollectionRef[];
  isPrivate: boolean;
  isRec: boolean;
  hidden: boolean;
  createdAt: Date;
  item: Item;
  work: ListedWork | null;
  series: SeriesCard | null;
  external: ExternalWork | null;
  /** The viewer's own bookmark of the same item. */
  viewersId: number | null;
}

type Row = ListedRow &
  ItemColumns &
  Pick<
    ListedBookmark,
    'userId' | 'pseudId' | 'username' | 'pseud' | 'notes' | 'isPrivate' | 'isRec' | 'hidden' | 'createdAt' | 'viewersId'
  > &
  Record<'tags' | 'collections' | 'seriesCard' | 'external', string | null> & {
    bookmarkId: number;
    isGone: number;
    total: number;
  };

const ITEM_JOINS = sql`LEFT JOIN works w ON w.id = b.workId LEFT JOIN series s ON s.id = b.seriesId LEFT JOIN external_works x ON x.id = b.externalId`;
const ITEM_IS_GONE = sql`COALESCE(x.deleted, IF(b.workId IS NULL, ${SERIES_IS_GONE}, ${IS_GONE}))`;
const IS_PUBLIC = sql`NOT b.isPrivate AND NOT b.hidden`;

/** With the bookmarks table as `b`. */
export function ownedBy({ userId, pseudId }: Author): Sql {
  return sql`b.userId = ${userId} ${pseudId ? sql`AND b.pseudId = ${pseudId}` : sql``}`;
}

/** A column. Admins are told how many private ones there are, but not shown them. */
export function bookmarkCountFor(viewer: Viewer, owner: Author): Sql {
  const counted = asAdmin(viewer) ? sql`${ownedBy(owner)} AND NOT b.hidden` : onPageOf(viewer, owner);
  return sql`(SELECT COUNT(*) FROM bookmarks b ${ITEM_JOINS} WHERE ${counted} AND ${itemIsShownTo(viewer)})`;
}

export function publicBookmarkCountOf(viewer: Viewer, pseudId: Sql): Sql {
  return sql`(SELECT COUNT(*) FROM bookmarks b ${ITEM_JOINS} WHERE b.pseudId = ${pseudId} AND ${IS_PUBLIC} AND ${itemIsShownTo(viewer)})`;
}

/** A column: how many works and series have a public bookmark that meets a condition on `b`. */
export function bookmarkedItemCountFor(viewer: Viewer, condition: Sql): Sql {
  return sql`(SELECT COUNT(DISTINCT COALESCE(b.workId, 0), COALESCE(b.seriesId, 0), COALESCE(b.externalId, 0)) FROM bookmarks b ${ITEM_JOINS}
    WHERE ${condition} AND ${IS_PUBLIC} AND NOT ${ITEM_IS_GONE} AND ${itemIsShownTo(viewer)})`;
}

/** Private bookmarks are on their owner's own pages, and nowhere else. */
function onPageOf(viewer: Viewer, owner: Author): Sql {
  return sql`${ownedBy(owner)} AND ${asMember(viewer)?.id === owner.userId ? sql`NOT b.hidden` : IS_PUBLIC}`;
}

function itemIsShownTo(viewer: Viewer): Sql {
  return sql`(${ITEM_IS_GONE} OR CASE WHEN b.workId THEN ${listedOrMysteryFor(viewer)} WHEN b.seriesId THEN ${seriesIsListedFor(viewer)} ELSE NOT x.hidden END)`;
}

function isWantedBy(viewer: Viewer): Sql {
  if (!sifts(viewer)) return sql`TRUE`;
  const isBlocked = sql`${blocksLanguage(viewer, sql`x.language`)} OR ${blocksATagOf(viewer, sql`external_taggings tg`, sql`tg.externalId = x.id`)}`;
  return sql`NOT ${isMutedBy(viewer, sql`b.userId`)} AND (${ITEM_IS_GONE}
    OR CASE WHEN b.workId THEN ${wantedBy(viewer)} WHEN b.seriesId THEN ${seriesWantedBy(viewer)} ELSE NOT (${isBlocked}) END)`;
}

/** The lists of bookmarks that never need the search server. Each takes one query. */
@Injectable()
export class BookmarkListings {
  constructor(private readonly db: Database) {}

  async open(viewer: Viewer, id: number): Promise<ListedBookmark> {
    const isOpen = sql`(b.userId = ${asMember(viewer)?.id ?? 0} OR (NOT b.isPrivate AND (NOT b.hidden OR ${asAdmin(viewer) !== null})))`;
    const [row] = await this.rows(viewer, sql`b.id = ${id} AND ${isOpen}`, sql``);
    if (!row) throw new NotFound();
    return bookmarkFrom(row);
  }

  by(viewer: Viewer, owner: Author, page: number): Promise<Paged<ListedBookmark>> {
    return this.pageOf(viewer, sql`${onPageOf(viewer, owner)} AND ${isWantedBy(viewer)}`, page);
  }

  /** All of a member's own, whatever they have muted or blocked, the highest id first. */
  async ownBefore(member: Member, beforeId: number, limit: number): Promise<ListedBookmark[]> {
    const ids = await sql`
      SELECT b.id FROM bookmarks b ${ITEM_JOINS} WHERE ${onPageOf(member, { userId: member.id })} AND b.id < ${beforeId} AND ${itemIsShownTo(member)}
      ORDER BY b.id DESC LIMIT ${limit}`.ids(this.db.read);
    return (await this.rows(member, sql`b.id IN (${ids})`, sql``)).map(bookmarkFrom).sort((a, b) => b.id - a.id);
  }

  /** The caller has checked that the viewer may open the item. */
  of(viewer: Viewer, item: Item, page: number): Promise<Paged<ListedBookmark>> {
    return this.pageOf(
      viewer,
      sql`b.${columnOf(item)} = ${item.id} AND ${IS_PUBLIC} AND NOT ${isMutedBy(viewer, sql`b.userId`)}`,
      page,
    );
  }

  async chosenCollectionsOf(ids: number[]): Promise<Map<number, CollectionRef[]>> {
    const rows = await sql`SELECT b.id, ${CHOSEN_COLLECTIONS} AS chosen FROM bookmarks b WHERE b.id IN (${ids})`.rows<{
      id: number;
      chosen: string | null;
    }>(this.db.read);
    return new Map(rows.map(({ id, chosen }) => [id, listFrom(chosen)]));
  }

  /** Those that may be listed, on the pages of `owner` if one is named. */
  async among(viewer: Viewer, ids: number[], owner?: Author): Promise<ListedBookmark[]> {
    const shown = owner ? onPageOf(viewer, owner) : sql`${IS_PUBLIC} AND NOT ${ITEM_IS_GONE}`;
    return (await this.rows(viewer, sql`b.id IN (${ids}) AND ${shown} AND ${isWantedBy(viewer)}`, sql``)).map(
      bookmarkFrom,
    );
  }

  /** The `limit` most used of each type on the items. The bookmarker's own tags come as `unsorted`. */
  filtersOf(viewer: Viewer, owner: Author, limit: number): Promise<FilterCount[]> {
    const chosen = sql`SELECT b.* FROM bookmarks b ${ITEM_JOINS} WHERE ${onPageOf(viewer, owner)} AND ${itemIsShownTo(viewer)}`;
    return sql`
      WITH chosen AS (${chosen}), used AS (
        SELECT b.id, tg.tagId FROM chosen b STRAIGHT_JOIN works w ON w.id = b.workId STRAIGHT_JOIN taggings tg ON tg.workId = w.id WHERE ${listedFor(viewer)}
        UNION ALL SELECT b.id, tg.tagId FROM chosen b STRAIGHT_JOIN series_works sw ON sw.seriesId = b.seriesId
          STRAIGHT_JOIN works w ON w.id = sw.workId STRAIGHT_JOIN taggings tg ON tg.workId = w.id WHERE ${listedFor(viewer)}
        UNION ALL SELECT b.id, tg.tagId FROM chosen b STRAIGHT_JOIN external_taggings tg ON tg.externalId = b.externalId
      ), counted AS (
        SELECT c.id, c.type, c.name, COUNT(DISTINCT used.id) AS works FROM used STRAIGHT_JOIN tags t ON t.id = used.tagId
          STRAIGHT_JOIN tags c ON c.id = COALESCE(t.synonymOfId, t.id) WHERE c.canonical GROUP BY c.id
        UNION ALL SELECT t.id, 'unsorted', t.name, COUNT(*) FROM chosen b STRAIGHT_JOIN bookmark_taggings bt ON bt.bookmarkId = b.id
          STRAIGHT_JOIN tags t ON t.id = bt.tagId WHERE t.type <> 'banned' GROUP BY t.id)
      SELECT id, type, name, works FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY type ORDER BY works DESC, name) AS place FROM counted) ranked
      WHERE place <= ${limit} ORDER BY place`.rows(this.db.read);
  }

  private async pageOf(viewer: Viewer, condition: Sql, wanted: number): Promise<Paged<ListedBookmark>> {
    const found = await pageOfRows(wanted, PAGE_SIZE, (limit) => this.rows(viewer, condition, limit));
    return { ...found, items: found.items.map(bookmarkFrom) };
  }

  private rows(viewer: Viewer, condition: Sql, limit: Sql): Promise<Row[]> {
    const own = (column: Sql): Sql =>
      sql`(SELECT id FROM bookmarks WHERE ${column} = b.${column} AND userId = ${asMember(viewer)?.id ?? 0})`;
    return sql`
      SELECT ${listedColumns(viewer)}, b.id AS bookmarkId, b.userId, b.pseudId, b.workId, b.seriesId, b.externalId, b.notes, b.isPrivate, b.isRec,
        b.hidden, b.createdAt, u.username, p.name AS pseud, ${BOOKMARK_TAGS} AS tags, ${ITEM_IS_GONE} AS isGone, page.total,
        ${collectionsWhere(sql`ci.bookmarkId = b.id AND ${IS_COLLECTED}`)} AS collections,
        ${seriesCardFor(viewer)} AS seriesCard, ${EXTERNAL_WORK} AS external,
        COALESCE(${own(sql`workId`)}, ${own(sql`seriesId`)}, ${own(sql`externalId`)}) AS viewersId
      FROM (
        SELECT b.id, ${TOTAL} FROM bookmarks b ${ITEM_JOINS} WHERE ${condition} AND ${itemIsShownTo(viewer)} ORDER BY b.createdAt DESC, b.id DESC ${limit}) page
      JOIN bookmarks b ON b.id = page.id JOIN users u ON u.id = b.userId JOIN pseuds p ON p.id = b.pseudId ${ITEM_JOINS}
      ORDER BY b.createdAt DESC, b.id DESC`.rows(this.db.read);
  }
}

function bookmarkFrom(row: Row): ListedBookmark {
  const {
    bookmarkId: id,
    userId,
    pseudId,
    username,
    pseud,
    notes,
    isPrivate,
    isRec,
    hidden,
    createdAt,
    viewersId,
    isGone,
  } = row;
  return {
    id,
    userId,
    pseudId,
    username,
    pseud,
    notes,
    isPrivate,
    isRec,
    hidden,
    createdAt,
    viewersId,
    tags: listFrom(row.tags),
    collections: listFrom(row.collections),
    item: itemOf(row),
    work: row.workId && !isGone ? listedFrom(row) : null,
    series: row.seriesCard && !isGone ? seriesCardFrom(row.seriesCard) : null,
    external: row.external && !isGone ? externalWorkFrom(row.external) : null,
  };
}
