import { Injectable } from '@nestjs/common';
import { type Collection, COLLECTION_TAGS, collectionsFor } from '#archive/collections';
import type { TagRef } from '#archive/tags';
import { Database, inBatches, listFrom, sql } from '#platform/database';
import { SearchServer } from '#platform/search';
import { folded } from '#text';
import { completionWordsOf, FIELD } from '../indexes/analysis.js';
import { type Entry, SearchIndex } from '../indexes/search-index.js';

const BATCH_SIZE = 2000;

const PROPERTIES = {
  id: FIELD.number,
  title: FIELD.words,
  prefixes: FIELD.prefixes,
  names: FIELD.sortKey,
  tags: FIELD.words,
  /** Its own. A search follows synonyms and subtags itself, so wrangling changes nothing here. */
  tagIds: FIELD.key,
  multifandom: FIELD.flag,
  closed: FIELD.flag,
  moderated: FIELD.flag,
  challenge: FIELD.key,
  createdAt: FIELD.date,
  titleOrder: FIELD.sortKey,
  works: FIELD.number,
  publicWorks: FIELD.number,
  bookmarks: FIELD.number,
  publicBookmarks: FIELD.number,
} as const;

type Row = Collection & { tags: string | null; version: number };

@Injectable()
export class CollectionIndex extends SearchIndex {
  constructor(
    private readonly db: Database,
    server: SearchServer,
  ) {
    super(server, 'collections', { _source: { includes: ['id'] }, properties: PROPERTIES });
  }

  idsAfter(id: number): Promise<number[]> {
    return sql`SELECT id FROM collections WHERE id > ${id} ORDER BY id LIMIT ${BATCH_SIZE}`.ids(this.db.read);
  }

  /** For tags that may have a new name. */
  async updateTagged(tagIds: number[]): Promise<void> {
    const ids = await sql`SELECT DISTINCT collectionId AS id FROM collection_taggings WHERE tagId IN (${tagIds})`.ids(
      this.db.read,
    );
    for (const batch of inBatches(ids, BATCH_SIZE)) await this.update(batch);
  }

  /** A document is made from several tables, so its version is the time at which they were read. */
  protected async load(ids: number[]): Promise<Entry[]> {
    const more = sql`${COLLECTION_TAGS} AS tags, CAST(UNIX_TIMESTAMP(NOW(6)) * 1000000 AS SIGNED) AS version`;
    const rows = await collectionsFor(null, sql`co.id IN (${ids})`, more).rows<Row>(this.db.read);
    return rows.map((row) => ({ id: row.id, version: row.version, document: documentOf(row) }));
  }
}

function documentOf(row: Row): Record<keyof typeof PROPERTIES, unknown> {
  const { id, name, title, multifandom, closed, moderated, createdAt, works, publicWorks, bookmarks, publicBookmarks } =
    row;
  const tags = listFrom<TagRef>(row.tags);
  return {
    id,
    title: [title, name, name.replaceAll('_', ' ')],
    multifandom,
    closed,
    moderated,
    createdAt,
    works,
    publicWorks,
    bookmarks,
    publicBookmarks,
    prefixes: completionWordsOf(`${title} ${name} ${name.replaceAll('_', ' ')}`),
    names: `${title} ${name}\n${name}`,
    tags: tags.map((tag) => tag.name),
    tagIds: tags.map((tag) => tag.id),
    challenge: row.challenge ?? 'none',
    titleOrder: folded(title),
  };
}
