import { Injectable } from '@nestjs/common';
import { BOOKMARK_TAGS, type Item, type ItemColumns, itemOf, type ListedBookmark } from '#archive/bookmarks';
import type { TagRef } from '#archive/tags';
import { collectionIdsWhere, creatorName } from '#archive/works';
import { Database, listFrom, Sql, sql } from '#platform/database';
import { SearchServer } from '#platform/search';
import { plainTextOf } from '#text';
import { FIELD } from '../indexes/analysis.js';
import { type Entry, SearchIndex } from '../indexes/search-index.js';
import { WORK_PROPERTIES } from '../works/work-index.js';
import { keysOfBookmark, keysOfItem, kindOf, recordIdOf } from './bookmark-keys.js';
import { ItemDocuments } from './item-documents.js';

const BATCH_SIZE = 1000;

const PROPERTIES = {
  ...WORK_PROPERTIES,
  relation: { type: 'join', relations: { item: 'bookmark' }, eager_global_ordinals: false },
  // Of an item.
  type: FIELD.key,
  audience: FIELD.key,
  isGone: FIELD.flag,
  workId: FIELD.key,
  seriesId: FIELD.key,
  /** The work, or those of the series. */
  workIds: FIELD.key,
  // Of a bookmark.
  ownerId: FIELD.key,
  ownerPseudId: FIELD.key,
  bookmarker: FIELD.words,
  ownNotes: FIELD.words,
  ownTags: FIELD.words,
  ownTagIds: FIELD.key,
  ownCollectionIds: FIELD.key,
  /** As `Name,id`. */
  ownFacet: FIELD.sortKey,
  isPrivate: FIELD.flag,
  isRec: FIELD.flag,
  hasNotes: FIELD.flag,
  bookmarkedAt: FIELD.date,
} as const;

type Row = Omit<ListedBookmark, 'tags'> & ItemColumns & Record<'tags' | 'collectionIds', string | null>;

/** Each bookmark is a child of its item, so a new chapter rewrites one document however many have bookmarked the work. */
@Injectable()
export class BookmarkIndex extends SearchIndex {
  /** A child must be on its parent's shard, and an index has one shard. */
  protected override readonly routing = '0';

  constructor(
    private readonly db: Database,
    private readonly items: ItemDocuments,
    server: SearchServer,
  ) {
    super(server, 'bookmarks', { _source: { includes: ['id', 'concealments'] }, properties: PROPERTIES });
  }

  idsAfter(key: number): Promise<number[]> {
    return this.keysWhere(sql`TRUE`, recordIdOf(key));
  }

  /** The next batch of bookmarks that meet a condition on `b`, after their items. The last key is the last bookmark's. */
  async keysWhere(condition: Sql, afterId: number): Promise<number[]> {
    const rows = await sql`
      SELECT b.id, b.workId, b.seriesId, b.externalId FROM bookmarks b WHERE b.id > ${afterId} AND ${condition} ORDER BY b.id LIMIT ${BATCH_SIZE}`.rows<Row>(
      this.db.read,
    );
    return [
      ...new Set(rows.flatMap((row) => keysOfItem(itemOf(row)))),
      ...rows.flatMap((row) => keysOfBookmark(row.id, itemOf(row))),
    ];
  }

  /** The works and their series, if anyone has bookmarked them. */
  async updateWorks(workIds: number[], options?: { untilVisible: boolean }): Promise<void> {
    const items = await sql`
      SELECT 'Work' AS type, workId AS id FROM bookmarks WHERE workId IN (${workIds}) GROUP BY workId
      UNION SELECT 'Series', sw.seriesId FROM series_works sw WHERE sw.workId IN (${workIds}) AND EXISTS (SELECT 1 FROM bookmarks WHERE seriesId = sw.seriesId)
    `.rows<Item>(this.db.read);
    await this.update(items.flatMap(keysOfItem), options);
  }

  async updateSeries(id: number): Promise<void> {
    if (await sql`SELECT 1 FROM bookmarks WHERE seriesId = ${id} LIMIT 1`.row(this.db.read))
      await this.update(keysOfItem({ type: 'Series', id }), { untilVisible: true });
  }

  /** These documents are made from many rows, so their version is the time just before they were read. */
  protected async load(keys: number[]): Promise<Entry[]> {
    const { version } = (await sql`SELECT CAST(UNIX_TIMESTAMP(NOW(6)) * 1000000 AS SIGNED) AS version`.row<{
      version: number;
    }>(this.db.read))!;
    const items = await this.items.of(keys);
    const rows = await sql`
      SELECT b.*, u.username, p.name AS pseud, ${BOOKMARK_TAGS} AS tags, ${collectionIdsWhere(sql`ci.bookmarkId = b.id`)} AS collectionIds
      FROM bookmarks b JOIN users u ON u.id = b.userId JOIN pseuds p ON p.id = b.pseudId
      WHERE b.id IN (${keys.filter(isBookmark).map(recordIdOf)}) AND NOT b.hidden`.rows<Row>(this.db.read);
    const bookmarks = new Map(rows.map((row) => [row.id, row]));

    return keys.map((key) => {
      const [bookmark, item] = [isBookmark(key) && bookmarks.get(recordIdOf(key)), items.get(key)];
      const document = bookmark ? documentOf(key, bookmark) : item && { ...item, relation: 'item' };
      return { id: key, version, document: document ? { ...document, id: key } : null };
    });
  }
}

function isBookmark(key: number): boolean {
  return kindOf(key).startsWith('bookmark');
}

function documentOf(key: number, row: Row): object {
  const tags = listFrom<TagRef>(row.tags);
  return {
    relation: { name: 'bookmark', parent: String(keysOfItem(itemOf(row)).at(kindOf(key) === 'bookmark' ? 0 : -1)) },
    ownerId: row.userId,
    ownerPseudId: row.pseudId,
    bookmarker: creatorName(row),
    ownNotes: plainTextOf(row.notes),
    ownTags: tags.map(({ name }) => name),
    ownTagIds: tags.map(({ id }) => id),
    ownFacet: tags.map(({ name, id }) => `${name},${id}`),
    ownCollectionIds: row.collectionIds?.split(',') ?? [],
    isPrivate: row.isPrivate,
    isRec: row.isRec,
    hasNotes: row.notes !== '',
    bookmarkedAt: row.createdAt,
  };
}
