import { Injectable } from '@nestjs/common';
import { Database, type Sql, sql } from '#platform/database';
import type { TagRef } from './tag.entity.js';

export const MAX_RELATED_SHOWN = 300;
/** The most used are picked from this many of the oldest, so that the cost has a limit. */
const MAX_RELATED_SURVEYED = 3000;

export type Relation = 'parents' | 'synonyms' | 'metatags' | 'subtags';
export type Relations = Record<Relation, TagRef[]>;

/** The tags that are linked to one, most used first. A fandom's children are too many for this, and come from search. */
@Injectable()
export class TagRelations {
  constructor(private readonly db: Database) {}

  async of({ id }: { id: number }): Promise<Relations> {
    const list = (relation: Relation, ids: Sql): Sql => sql`(
      SELECT STRAIGHT_JOIN ${relation} AS relation, t.id, t.type, t.name, COALESCE(n.uses, 0) AS uses
      FROM (${ids} ORDER BY id LIMIT ${MAX_RELATED_SURVEYED}) linked JOIN tags t ON t.id = linked.id
      LEFT JOIN tag_counts n ON n.tagId = t.id ORDER BY uses DESC, t.name LIMIT ${MAX_RELATED_SHOWN})`;
    const rows = await sql`
      ${list('parents', sql`SELECT parentId AS id FROM tag_parents WHERE tagId = ${id}`)}
      UNION ALL ${list('synonyms', sql`SELECT id FROM tags WHERE synonymOfId = ${id}`)}
      UNION ALL ${list('metatags', sql`SELECT metatagId AS id FROM tag_metatags WHERE tagId = ${id}`)}
      UNION ALL ${list('subtags', sql`SELECT tagId AS id FROM tag_metatags WHERE metatagId = ${id}`)}
      ORDER BY uses DESC, name`.rows<TagRef & { relation: Relation }>(this.db.read);

    const relations: Relations = { parents: [], synonyms: [], metatags: [], subtags: [] };
    for (const { relation, ...tag } of rows) relations[relation].push(tag);
    return relations;
  }
}
