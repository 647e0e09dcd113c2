import type { Member } from '#archive/users';
import { collectionsWhere } from '#archive/works';
import { jsonList, Sql, sql } from '#platform/database';
import { defineEvent } from '#platform/events';
import type { CleanHtml } from '#text';

export const ITEM_TYPES = ['Work', 'Series', 'ExternalWork'] as const;

/** What is bookmarked. */
export interface Item {
  type: (typeof ITEM_TYPES)[number];
  id: number;
}

export type ItemColumns = Record<'workId' | 'seriesId' | 'externalId', number | null>;

export const bookmarkChanged = defineEvent<{ bookmarkId: number; item: Item }>('bookmark.changed');

/** It was public, and is now private, hidden or deleted. */
export const bookmarkConcealed = defineEvent<{ bookmarkId: number; item: Item }>('bookmark.concealed');

/** An admin has edited, hidden or deleted it. */
export const externalWorkChanged = defineEvent<{ id: number }>('externalWork.changed');

export function itemOf({ workId, seriesId, externalId }: ItemColumns): Item {
  return workId
    ? { type: 'Work', id: workId }
    : seriesId
      ? { type: 'Series', id: seriesId }
      : { type: 'ExternalWork', id: externalId! };
}

export function columnOf({ type }: Pick<Item, 'type'>): Sql {
  return { Work: sql`workId`, Series: sql`seriesId`, ExternalWork: sql`externalId` }[type];
}

/** Its tags, for `listFrom`, with the bookmarks table as `b`. */
export const BOOKMARK_TAGS = sql`(SELECT ${jsonList(sql`'id', t.id, 'name', t.name`, sql`bt.position`)}
  FROM bookmark_taggings bt JOIN tags t ON t.id = bt.tagId WHERE bt.bookmarkId = b.id AND t.type <> 'banned')`;

/** Those that its owner has said yes to, whether or not the collection has. */
export const CHOSEN_COLLECTIONS = collectionsWhere(sql`ci.bookmarkId = b.id AND ci.creatorStatus = 'approved'`);

/** What a form for the bookmark needs. */
export interface OwnBookmark {
  id: number;
  pseudId: number;
  notes: CleanHtml;
  isPrivate: number;
  isRec: number;
  tags: string | null;
  collections: string | null;
}

/** A column that holds the member's `OwnBookmark` of an item as JSON, or null. */
export function ownBookmarkOf(member: Member, item: Item): Sql {
  return sql`(SELECT CONCAT(JSON_OBJECT('id', b.id, 'pseudId', b.pseudId, 'notes', b.notes, 'isPrivate', b.isPrivate, 'isRec', b.isRec, 'tags', ${BOOKMARK_TAGS}, 'collections', ${CHOSEN_COLLECTIONS}))
    FROM bookmarks b WHERE b.${columnOf(item)} = ${item.id} AND b.userId = ${member.id})`;
}
