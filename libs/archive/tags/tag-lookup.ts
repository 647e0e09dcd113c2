import { Injectable } from '@nestjs/common';
import { type Viewer, asAdmin } from '#archive/users';
import { Database, sql } from '#platform/database';
import { NotFound } from '#platform/rules';
import { keyOf } from './tag-names.js';
import type { Tag, TagRef } from './tag.entity.js';

/**
 * With the tags table as `t`. A tag that only drafts or unrevealed works use could give them away, so it is in no list
 * and cannot be found by its number.
 */
export const IS_KNOWN = sql`(t.type <> 'banned' AND (t.canonical OR t.synonymOfId IS NOT NULL
  OR EXISTS (SELECT 1 FROM tag_counts WHERE tagId = t.id AND uses > 0)
  OR t.wrangledAt IS NOT NULL AND NOT EXISTS (SELECT 1 FROM taggings WHERE tagId = t.id)))`;
/** Of an unsorted tag: no collection or public bookmark has it, so it may have been typed on a private one. */
export const IS_PRIVATE = sql`(t.wrangledAt IS NULL AND NOT EXISTS (SELECT 1 FROM collection_taggings WHERE tagId = t.id) AND NOT EXISTS (
  SELECT 1 FROM bookmark_taggings bt JOIN bookmarks b ON b.id = bt.bookmarkId WHERE bt.tagId = t.id AND NOT b.isPrivate AND NOT b.hidden))`;

export const IS_KNOWN_TO_WRANGLERS = sql`(${IS_KNOWN} OR (t.type = 'unsorted' AND NOT ${IS_PRIVATE}))`;

export interface FoundTag extends Tag {
  /** For a synonym, its canonical's. */
  canonicalName: string | null;
  uses: number;
}

export interface TagsWanted {
  names?: string[];
  ids?: number[];
  /** Bookmarkers' tags. One that is only on private bookmarks is found for their owners alone. */
  ownIds?: number[];
  viewerId?: number;
}

const FOUND = sql`SELECT t.*, c.name AS canonicalName, COALESCE(n.uses, 0) AS uses
  FROM tags t LEFT JOIN tags c ON c.id = t.synonymOfId LEFT JOIN tag_counts n ON n.tagId = t.id`;

@Injectable()
export class TagLookup {
  constructor(private readonly db: Database) {}

  async byName(viewer: Viewer, name: string): Promise<FoundTag> {
    const tag = await sql`${FOUND} WHERE t.nameKey = ${keyOf(name)}`.row<FoundTag>(this.db.read);
    if (!tag || (tag.type === 'banned' && !asAdmin(viewer))) throw new NotFound();
    return tag;
  }

  /** Those that exist, in one query and in no particular order. */
  async several({ names = [], ids = [], ownIds = [], viewerId = 0 }: TagsWanted): Promise<FoundTag[]> {
    if (names.length + ids.length + ownIds.length === 0) return [];
    const isOnABookmark = sql`EXISTS (SELECT 1 FROM bookmark_taggings bt JOIN bookmarks b ON b.id = bt.bookmarkId
      WHERE bt.tagId = t.id AND (b.userId = ${viewerId} OR (NOT b.isPrivate AND NOT b.hidden)))`;
    return sql`
      ${FOUND} WHERE t.nameKey IN (${names.map(keyOf)}) AND t.type <> 'banned'
      UNION ${FOUND} WHERE t.id IN (${ids}) AND ${IS_KNOWN}
      UNION ${FOUND} WHERE t.id IN (${ownIds}) AND t.type <> 'banned' AND ${isOnABookmark}`.rows(this.db.read);
  }
}

/** The tag itself, or for a synonym its canonical. */
export function canonicalOr(tag: FoundTag): TagRef {
  return { id: tag.synonymOfId ?? tag.id, type: tag.type, name: tag.canonicalName ?? tag.name };
}
