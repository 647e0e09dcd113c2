import { asAdmin, asMember, avoids, type Viewer } from '#archive/users';
import { type Sql, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { Denied, LoginRequired, NotFound } from '#platform/rules';
import { maintainsItsCollection } from './collected.js';

/**
 * Who may see what. Every query that shows a work, counts it or names it uses one of these, with the works table as `w`.
 * States combine, and the strictest wins.
 */

export type Access = 'open' | 'missing' | 'denied' | 'members only' | 'unrevealed';

/** What the viewer gets on opening the work or one of its chapters. */
export function accessFor(viewer: Viewer): Sql {
  return sql`CASE
    WHEN w.deleted THEN 'missing'
    WHEN ${seesAsCreator(viewer)} THEN 'open'
    WHEN w.draft OR w.hidden THEN 'denied'
    WHEN w.restricted AND ${viewer === null} THEN 'members only'
    WHEN w.unrevealed AND NOT ${maintainsItsCollection(viewer)} THEN 'unrevealed'
    ELSE 'open'
  END`;
}

/** In site-wide lists, search and counts. Being the work's creator changes nothing here. */
export function listedFor(viewer: Viewer): Sql {
  return viewer ? LISTED_FOR_MEMBERS : sql`(${LISTED_FOR_MEMBERS} AND w.restricted = FALSE)`;
}

export const LISTED_FOR_MEMBERS = sql`(w.draft = FALSE AND w.hidden = FALSE AND w.unrevealed = FALSE AND w.deleted = FALSE)`;

/** In the lists and counts of a page that is about the work's creator. */
export function listedUnderCreatorFor(viewer: Viewer): Sql {
  return sql`(${listedFor(viewer)} AND w.anonymous = FALSE)`;
}

/** Counts towards the part numbers of a series. A download is the same for everyone, so it is numbered for any member. */
export function numberedFor(viewer: Viewer | 'any member'): Sql {
  return viewer === 'any member' ? LISTED_FOR_MEMBERS : sql`(NOT w.draft AND ${accessFor(viewer)} = 'open')`;
}

/** On the page of a series or of someone's gifts, where an unrevealed work stands as a mystery. */
export function listedOrMysteryFor(viewer: Viewer): Sql {
  return sql`(NOT w.draft AND NOT w.hidden AND NOT w.deleted AND (${viewer !== null} OR NOT w.restricted))`;
}

/** For a list whose rows outlive their works, with the works table joined on the left. */
export const IS_GONE = sql`COALESCE(w.deleted, TRUE)`;

/** Whether the viewer may read its comments and its other side pages. */
export function sidePagesOpenTo(viewer: Viewer): Sql {
  return sql`(${accessFor(viewer)} = 'open' AND (NOT w.unrevealed OR ${seesAsCreator(viewer)}))`;
}

export function isBlockedByACreator(viewer: Viewer): Sql {
  const member = asMember(viewer);
  if (!member) return sql`FALSE`;
  return sql`(NOT ${isCreator(member)} AND EXISTS (SELECT 1 FROM creatorships cr WHERE cr.workId = w.id AND ${avoids('block', sql`cr.userId`, member.id)}))`;
}

export function isMysteryTo(viewer: Viewer): Sql {
  return sql`(w.unrevealed AND NOT ${isCreator(viewer)})`;
}

export function canSeeDraftsOf(viewer: Viewer, userId: number): boolean {
  return asAdmin(viewer) !== null || asMember(viewer)?.id === userId;
}

export function listedAsDraftFor(viewer: Viewer): Sql {
  return sql`(w.draft AND NOT w.hidden AND NOT w.deleted AND ${asAdmin(viewer) ? sql`TRUE` : isCreator(viewer)})`;
}

/** With the chapters table as `c`. */
export function chapterShownTo(work: { viewerSeesAsCreator: boolean }): Sql {
  return sql`(NOT c.draft OR ${work.viewerSeesAsCreator})`;
}

export function isCreator(viewer: Viewer): Sql {
  const member = asMember(viewer);
  return member ? sql`EXISTS (SELECT 1 FROM creatorships WHERE workId = w.id AND userId = ${member.id})` : sql`FALSE`;
}

/** An admin, or someone invited to be a co-creator, sees what a creator sees, but cannot edit. */
export function seesAsCreator(viewer: Viewer): Sql {
  return asAdmin(viewer) ? sql`TRUE` : sql`(${isCreator(viewer)} OR ${hasPass(viewer, 'invited')})`;
}

/** Why someone other than a creator may open a work. */
export type PassReason = 'invited';

function hasPass(viewer: Viewer, reason: PassReason): Sql {
  const member = asMember(viewer);
  return member
    ? sql`EXISTS (SELECT 1 FROM work_passes WHERE workId = w.id AND userId = ${member.id} AND reason = ${reason})`
    : sql`FALSE`;
}

/** A maintainer may read an unrevealed work, but its chapter index and other side pages are for its creators alone. */
export function enforceSidePageAccess(work: {
  unrevealed: boolean;
  unrevealedIn: string | null;
  viewerSeesAsCreator: boolean;
}): void {
  if (work.unrevealed && !work.viewerSeesAsCreator) throw new Unrevealed(work.unrevealedIn);
}

/** The work exists, and nothing else about it may be said until it is revealed. */
export class Unrevealed extends Error {
  /** @param collections The column `UNREVEALED_IN`. */
  constructor(readonly collections: string | null = null) {
    super();
  }
}

export function enforceAccess(viewer: Viewer, access: Access, unrevealedIn?: string | null): void {
  if (access === 'missing') throw new NotFound();
  if (access === 'members only') throw new LoginRequired(true);
  if (access === 'unrevealed') throw new Unrevealed(unrevealedIn);
  if (access === 'denied') throw viewer ? new Denied(t('That page is not open to you.')) : new LoginRequired();
}
