import type { Item } from '#archive/bookmarks';

/**
 * Bookmarks and their items share one index, so each document's id says what kind it is. A series is there twice, with
 * its bookmarks, since guests must not find it by the tags or the words of its members-only works.
 */
const KINDS = ['bookmark', 'Work', 'Series', 'ExternalWork', 'bookmark for guests', 'Series for guests'] as const;
const SPACING = 8;

export type Kind = (typeof KINDS)[number];

export function keyFor(kind: Kind, id: number): number {
  return id * SPACING + KINDS.indexOf(kind);
}

export function recordIdOf(key: number): number {
  return Math.floor(key / SPACING);
}

export function kindOf(key: number): Kind {
  return KINDS[key % SPACING]!;
}

export function keysOfItem({ type, id }: Item): number[] {
  return type === 'Series' ? [keyFor(type, id), keyFor('Series for guests', id)] : [keyFor(type, id)];
}

export function keysOfBookmark(id: number, { type }: Item): number[] {
  return type === 'Series' ? [keyFor('bookmark for guests', id), keyFor('bookmark', id)] : [keyFor('bookmark', id)];
}
