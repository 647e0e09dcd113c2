import { Injectable } from '@nestjs/common';
import { type FoundTag, IS_KNOWN, stateOf } from '#archive/tags';
import { Database, sql } from '#platform/database';
import { SearchServer } from '#platform/search';
import { folded, trigramsOf } from '#text';
import { FIELD, completionWordsOf } from '../indexes/analysis.js';
import { type Entry, SearchIndex } from '../indexes/search-index.js';

const BATCH_SIZE = 5000;

const PROPERTIES = {
  id: FIELD.number,
  type: FIELD.key,
  state: FIELD.key,
  name: FIELD.words,
  prefixes: FIELD.prefixes,
  /** Only a canonical has these. */
  trigrams: FIELD.key,
  /** Its own, and for a synonym its canonical's on a second line. */
  names: FIELD.sortKey,
  parentIds: FIELD.key,
  uses: FIELD.number,
  /** For a canonical, the works of its synonyms and subtags too. */
  popularity: FIELD.number,
  nameOrder: FIELD.sortKey,
  createdAt: FIELD.date,
} as const;

type Row = FoundTag & { version: number; works: number; isKnown: number; parentIds: string | null };

@Injectable()
export class TagIndex extends SearchIndex {
  constructor(
    private readonly db: Database,
    server: SearchServer,
  ) {
    // Stored in the order of suggestions, so that completing one letter can stop at its first matches.
    super(
      server,
      'tags',
      { _source: { includes: ['id', 'name'] }, properties: PROPERTIES },
      { sort: { field: ['popularity', 'id'], order: ['desc', 'asc'] } },
    );
  }

  idsAfter(id: number): Promise<number[]> {
    return sql`SELECT id FROM tags WHERE id > ${id} ORDER BY id LIMIT ${BATCH_SIZE}`.ids(this.db.read);
  }

  protected async load(ids: number[]): Promise<Entry[]> {
    const rows = await sql`
      SELECT t.*, c.name AS canonicalName, ${IS_KNOWN} AS isKnown,
        COALESCE(n.version, 0) AS version, COALESCE(n.uses, 0) AS uses, COALESCE(n.works, 0) AS works,
        (SELECT GROUP_CONCAT(parentId) FROM tag_parents WHERE tagId = t.id) AS parentIds
      FROM tags t LEFT JOIN tags c ON c.id = t.synonymOfId LEFT JOIN tag_counts n ON n.tagId = t.id
      WHERE t.id IN (${ids})`.rows<Row>(this.db.read);
    return rows.map((tag) => ({ id: tag.id, version: tag.version, document: tag.isKnown ? documentOf(tag) : null }));
  }
}

function documentOf(tag: Row): Record<keyof typeof PROPERTIES, unknown> {
  return {
    id: tag.id,
    type: tag.type,
    state: stateOf(tag),
    name: tag.name,
    prefixes: completionWordsOf(tag.name),
    trigrams: tag.canonical ? trigramsOf(tag.name) : [],
    names: tag.canonicalName ? `${tag.name}\n${tag.canonicalName}` : tag.name,
    parentIds: tag.parentIds?.split(',') ?? [],
    uses: tag.uses,
    popularity: Math.max(tag.uses, tag.works),
    nameOrder: folded(tag.name),
    createdAt: tag.createdAt,
  };
}
