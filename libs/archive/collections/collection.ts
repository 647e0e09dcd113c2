import { asMember, type Viewer } from '#archive/users';
import { type Reader, sql, Sql, type Transaction } from '#platform/database';
import { defineEvent } from '#platform/events';
import { NotFound } from '#platform/rules';
import type { CleanHtml } from '#text';

export const PARTICIPANT_ROLES = ['applicant', 'invited', 'member', 'moderator', 'owner'] as const;
export type ParticipantRole = (typeof PARTICIPANT_ROLES)[number];

export type ChallengeKind = 'exchange' | 'meme';

export const COLLECTION_SWITCHES = [
  'multifandom',
  'moderated',
  'closed',
  'unrevealed',
  'anonymous',
  'showsRandom',
  'mailsItems',
] as const;

/** A collection as one viewer finds it. */
export interface Collection extends Record<(typeof COLLECTION_SWITCHES)[number], boolean> {
  id: number;
  name: string;
  title: string;
  description: CleanHtml;
  email: string;
  headerUrl: string;
  headerAlt: string;
  iconKey: string | null;
  iconAlt: string;
  giftMessage: CleanHtml;
  assignmentMessage: CleanHtml;
  edits: number;
  createdAt: Date;
  parentId: number | null;
  parentName: string | null;
  parentTitle: string | null;
  parentEmail: string | null;
  /** These follow a moment after a change. The public ones are for guests. */
  works: number;
  publicWorks: number;
  bookmarks: number;
  publicBookmarks: number;
  subcollections: number;
  challenge: ChallengeKind | null;
  /** Whether its challenge lists its requests to everyone. */
  showsRequests: boolean;
  /** The viewer's, here or in the parent, whichever is higher. */
  role: ParticipantRole | null;
}

/** Its details, its people or its challenge's dates have changed. */
export const collectionChanged = defineEvent<{ collectionId: number }>('collection.changed');
export const collectionDeleted = defineEvent<{ collectionId: number }>('collection.deleted');
/** It has a new parent, or none, so its items belong to another list too. */
export const collectionMoved = defineEvent<{ collectionId: number }>('collection.moved');

/** With the collections table as `co`. */
export function collectionsFor(viewer: Viewer, condition: Sql, more = sql`0`): Sql {
  const role = sql`(SELECT role FROM collection_participants
    WHERE userId = ${asMember(viewer)?.id ?? 0} AND (collectionId = co.id OR (collectionId = co.parentId AND role IN ('member', 'moderator', 'owner')))
    ORDER BY FIELD(role, ${PARTICIPANT_ROLES}) DESC LIMIT 1)`;
  return sql`
    SELECT co.*, parent.name AS parentName, parent.title AS parentTitle, parent.email AS parentEmail, ch.kind AS challenge, ch.showsRequests, ${role} AS role,
      (SELECT COUNT(*) FROM collections WHERE parentId = co.id AND name IS NOT NULL) AS subcollections, ${more}
    FROM collections co LEFT JOIN collections parent ON parent.id = co.parentId LEFT JOIN challenges ch ON ch.collectionId = co.id
    WHERE co.name IS NOT NULL AND ${condition}`;
}

/** Reads it again under a lock. Those who only add to it share theirs, so that they do not wait for each other. */
export async function lockCollection(
  tx: Transaction,
  viewer: Viewer,
  id: number,
  mode: 'alone' | 'shared' = 'alone',
): Promise<Collection> {
  await sql`SELECT id FROM collections WHERE id = ${id} ${mode === 'alone' ? sql`FOR UPDATE` : sql`LOCK IN SHARE MODE`}`.row(
    tx,
  );
  const collection = await collectionsFor(viewer, sql`co.id = ${id}`).row<Collection>(tx);
  if (!collection) throw new NotFound();
  return collection;
}

/** From its name, its address, or a title that only it has. */
export async function collectionCalled(reader: Reader, viewer: Viewer, typed: string): Promise<Collection | undefined> {
  const name = /\/collections\/(\w+)/.exec(typed)?.[1] ?? typed;
  const byName = await collectionsFor(viewer, sql`co.name = ${name}`).row<Collection>(reader);
  if (byName) return byName;
  const byTitle = await collectionsFor(viewer, sql`co.title = ${typed} LIMIT 2`).rows<Collection>(reader);
  return byTitle.length === 1 ? byTitle[0] : undefined;
}

/** The ids of a collection and its subcollections, for `IN`. */
export function familyOf(collectionId: number | Sql): Sql {
  return sql`(SELECT id FROM collections WHERE (id = ${collectionId} OR parentId = ${collectionId}) AND name IS NOT NULL)`;
}
