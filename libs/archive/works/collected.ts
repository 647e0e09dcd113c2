import { asMember, type Viewer } from '#archive/users';
import { jsonList, sql, Sql } from '#platform/database';
import { defineEvent } from '#platform/events';

/** What a work's visibility takes from the collections that hold it. The items table is `ci`, and the works table `w`. */

export interface CollectionRef {
  name: string;
  title: string;
}

/** It has gained or lost a work or a bookmark. */
export const collectionItemsChanged = defineEvent<{ collectionId: number }>('collection.itemsChanged');

export const IS_COLLECTED = sql`(ci.creatorStatus = 'approved' AND ci.collectionStatus = 'approved')`;

/** A column of `CollectionRef`s, for the items that meet a condition. */
export function collectionsWhere(condition: Sql): Sql {
  return sql`(SELECT ${jsonList(sql`'name', co.name, 'title', co.title`, sql`ci.id`)}
    FROM collection_items ci JOIN collections co ON co.id = ci.collectionId WHERE co.name IS NOT NULL AND ${condition})`;
}

export const COLLECTIONS = collectionsWhere(sql`ci.workId = w.id AND ${IS_COLLECTED}`);

/** All that may be said of an unrevealed work. */
export const UNREVEALED_IN = sql`IF(w.unrevealed, ${collectionsWhere(sql`ci.workId = w.id AND ci.unrevealed AND ci.creatorStatus = 'approved'`)}, NULL)`;

/** A column of ids with commas between, for search. A parent holds its subcollections' items too. */
export function collectionIdsWhere(condition: Sql): Sql {
  return sql`(SELECT GROUP_CONCAT(CONCAT_WS(',', co.id, co.parentId))
    FROM collection_items ci JOIN collections co ON co.id = ci.collectionId WHERE ${condition} AND ${IS_COLLECTED})`;
}

/** Asked of the roles themselves, so that a moderator who is dismissed loses thousands of works at once. */
export function maintainsItsCollection(viewer: Viewer): Sql {
  const member = asMember(viewer);
  if (!member) return sql`FALSE`;
  return sql`EXISTS (
    SELECT 1 FROM collection_items ci JOIN collections co ON co.id = ci.collectionId
    JOIN collection_participants cp ON cp.collectionId IN (co.id, co.parentId) AND cp.userId = ${member.id}
    WHERE ci.workId = w.id AND ci.creatorStatus = 'approved' AND co.name IS NOT NULL AND cp.role IN ('owner', 'moderator'))`;
}
