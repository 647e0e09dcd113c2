import { type Member, type Viewer, asMember, isMutedBy } from '#archive/users';
import { Sql, sql } from '#platform/database';
import { isCreator } from './visibility.js';

/**
 * What a member has chosen not to see in lists: the creators they have muted, and their blocklist. It narrows the
 * visibility rule and never stands in for it. It goes by nothing that the viewer may not know, such as the creator of an
 * anonymous work or the tags of an unrevealed one.
 */

export function sifts(viewer: Viewer): boolean {
  const member = asMember(viewer);
  return Boolean(member?.hasMutes) || member?.blocklist === 'applied';
}

/** With the works table as `w`. */
export function wantedBy(viewer: Viewer): Sql {
  if (!sifts(viewer)) return sql`TRUE`;
  const hasMutedCreator = sql`NOT w.anonymous AND EXISTS (
    SELECT 1 FROM creatorships cr WHERE cr.workId = w.id AND ${isMutedBy(viewer, sql`cr.userId`)})`;
  const isBlocked = sql`${blocksLanguage(viewer, sql`w.language`)}
    OR ${blocksATagOf(viewer, sql`taggings tg`, sql`tg.workId = w.id`)}`;
  return sql`(${isCreator(viewer)} OR NOT (${onBlocklist(viewer, sql`workId = w.id`)}
    OR (NOT w.unrevealed AND (${hasMutedCreator} OR ${isBlocked}))))`;
}

export function blocksLanguage(viewer: Viewer, language: Sql): Sql {
  return onBlocklist(viewer, sql`bl.language = ${language}`);
}

/** `taggings` has a `tg.tagId`. A blocked tag covers its synonyms, its subtags at any depth, and theirs. */
export function blocksATagOf(viewer: Viewer, taggings: Sql, condition: Sql): Sql {
  const member = asMember(viewer);
  if (member?.blocklist !== 'applied') return sql`FALSE`;
  return sql`EXISTS (SELECT 1 FROM ${taggings} STRAIGHT_JOIN tags t ON t.id = tg.tagId WHERE ${condition} AND COALESCE(t.synonymOfId, t.id) IN (
    WITH RECURSIVE below AS (
      ${blockedTagsOf(member)} UNION SELECT m.tagId FROM below b JOIN tag_metatags m ON m.metatagId = b.id)
    SELECT id FROM below))`;
}

/** A synonym stands for its canonical. */
export function blockedTagsOf(member: Member): Sql {
  return sql`SELECT COALESCE(bt.synonymOfId, bt.id) AS id FROM blocklist_entries bl JOIN tags bt ON bt.id = bl.tagId WHERE bl.userId = ${member.id}`;
}

function onBlocklist(viewer: Viewer, condition: Sql): Sql {
  const member = asMember(viewer);
  return member?.blocklist === 'applied'
    ? sql`EXISTS (SELECT 1 FROM blocklist_entries bl WHERE bl.userId = ${member.id} AND ${condition})`
    : sql`FALSE`;
}
