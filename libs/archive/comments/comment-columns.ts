import { NEWS_IS_CLOSED } from '#archive/news';
import { isSwitchedOn } from '#archive/settings';
import { type Viewer, asAdmin, asMember, avoids, isMutedBy, prefers } from '#archive/users';
import { isBlockedByACreator, isCreator } from '#archive/works';
import { Sql, sql } from '#platform/database';
import type { CleanHtml } from '#text';
import { type Comment, type Commenter, type Venue, venueOfNews, venueOfTag } from './comment.js';
import { asAdminWho, canHideComment } from './comment.policy.js';

/** How a comment is read for one viewer, with the comments table as `c`. */

export const COMMENT_JOINS = sql`LEFT JOIN works w ON w.id = c.workId LEFT JOIN chapters ch ON ch.id = c.chapterId
  LEFT JOIN users u ON u.id = c.userId LEFT JOIN pseuds p ON p.id = c.pseudId LEFT JOIN news_posts n ON n.id = c.newsId`;

/** The comments of a deleted chapter or news post are removed a moment after it. */
export const HAS_ITS_PAGE = sql`(c.chapterId IS NULL OR EXISTS (SELECT 1 FROM chapters WHERE id = c.chapterId))
  AND (c.newsId IS NULL OR EXISTS (SELECT 1 FROM news_posts WHERE id = c.newsId))`;

const IS_BY_A_CREATOR = sql`EXISTS (SELECT 1 FROM creatorships WHERE workId = c.workId AND userId = c.userId)`;

/** One who has since left the work stays unnamed too. */
const IS_ANONYMOUS = sql`(EXISTS (SELECT 1 FROM works WHERE id = c.workId AND anonymous) AND (c.byCreator OR ${IS_BY_A_CREATOR}))`;

export function isMutedComment(viewer: Viewer): Sql {
  return sql`(${isMutedBy(viewer, sql`c.userId`)} AND NOT ${IS_ANONYMOUS})`;
}

/** One that is not for this viewer stays as a placeholder, if it has replies. */
export function inThreadsFor(viewer: Viewer): Sql {
  const isForViewer = sql`NOT c.deleted AND (c.review = 'approved' OR ${asAdmin(viewer) !== null}) AND NOT ${isMutedComment(viewer)}`;
  return sql`(c.review IN ('approved', 'spam') AND (${isForViewer} OR EXISTS (SELECT 1 FROM comments WHERE parentId = c.id AND review = 'approved')))`;
}

export function commentColumns(viewer: Viewer): Sql {
  const member = asMember(viewer);
  const refuses = member
    ? avoids('block', sql`c.userId`, member.id)
    : sql`(u.id IS NOT NULL AND ${prefers('refuseGuestReplies')} AND NOT ${IS_BY_A_CREATOR})`;
  const parentRefuses = member
    ? avoids('block', sql`(SELECT userId FROM comments WHERE id = c.parentId)`, member.id)
    : sql`0`;
  return sql`c.*, COALESCE(w.title, n.title, (SELECT name FROM tags WHERE id = c.tagId)) AS subject,
    COALESCE(w.commenting, n.commenting) AS commenting, w.commentsModerated, n.commentsModerated AS newsIsModerated, ${NEWS_IS_CLOSED} AS isClosed, w.draft, w.hidden AS workIsHidden, w.unrevealed, ${isCreator(viewer)} AS viewerIsCreator,
    ${isBlockedByACreator(viewer)} AS viewerIsBlocked, ${viewer ? sql`0` : isSwitchedOn('guestCommentsOff')} AS guestsAreOff,
    IF(w.expectedChapters <=> 1 OR ch.id IS NULL, NULL,
      (SELECT COUNT(*) FROM chapters WHERE workId = ch.workId AND NOT draft AND position <= ch.position)) AS chapterNumber,
    u.username, p.name AS pseud, p.iconKey, p.iconAlt,
    EXISTS (SELECT 1 FROM user_roles WHERE userId = c.userId AND role = 'official') AS isOfficial,
    ${IS_ANONYMOUS} AS isAnonymous, ${isMutedComment(viewer)} AS isMuted, ${refuses} AS refuses, ${parentRefuses} AS parentRefuses,
    EXISTS (SELECT 1 FROM comments WHERE parentId = c.id AND review <> 'spam') AS isAnswered,
    (SELECT COUNT(*) FROM comments c WHERE c.parentId = own.id AND ${inThreadsFor(viewer)}) AS replyCount`;
}

/** `own` lets a column look at the comment's replies under the name `c`. */
export const COMMENT_TABLES = sql`comments c STRAIGHT_JOIN comments own ON own.id = c.id ${COMMENT_JOINS}`;

type Facts = 'isOfficial' | 'isAnonymous' | 'isMuted' | 'refuses' | 'parentRefuses' | 'isAnswered';

export type CommentRow = Omit<Comment, 'venue' | Facts> &
  Venue &
  Record<Facts, number> &
  Record<'guestName' | 'guestEmail' | 'iconKey', string | null> &
  Record<'username' | 'pseud' | 'iconAlt', string> & {
    userId: number | null;
    pseudId: number;
    workIsHidden: boolean;
    newsIsModerated: boolean;
  };

export function commentFrom(viewer: Viewer, row: CommentRow): Comment {
  const {
    id,
    chapterId,
    chapterNumber,
    parentId,
    threadId,
    depth,
    review,
    hidden,
    frozen,
    deleted,
    edits,
    editedAt,
    createdAt,
    subject,
  } = row;
  const venue = venueOf(row);
  const viewerWrote = row.userId === asMember(viewer)?.id;
  const isHidden =
    (review === 'spam' && !asAdmin(viewer)) || (hidden && !viewerWrote && !canHideComment(viewer, { venue }).allowed);
  const withheld = deleted ? 'deleted' : isHidden ? 'hidden' : row.isMuted ? 'muted' : null;
  return {
    id,
    chapterId,
    chapterNumber,
    parentId,
    threadId,
    depth,
    review,
    hidden,
    frozen,
    deleted,
    edits,
    editedAt,
    createdAt,
    subject,
    venue,
    withheld,
    by: withheld ? null : commenterOf(viewer, row),
    content: withheld ? ('' as CleanHtml) : row.content,
    viewerWrote,
    refusesViewer: Boolean(row.refuses),
    parentRefusesViewer: Boolean(row.parentRefuses),
    isAnswered: Boolean(row.isAnswered),
    replyCount: Number(row.replyCount),
  };
}

function venueOf(row: CommentRow): Venue {
  if (row.tagId) return venueOfTag(row.tagId);
  if (row.newsId)
    return venueOfNews(
      { ...row, id: row.newsId, commentsModerated: row.newsIsModerated, isClosed: row.isClosed! },
      Boolean(Number(row.guestsAreOff)),
    );
  const {
    workId,
    commenting,
    commentsModerated,
    draft,
    workIsHidden: hidden,
    unrevealed,
    viewerIsBlocked,
    guestsAreOff,
  } = row;
  const viewerIsCreator = Boolean(row.viewerIsCreator);
  return {
    workId,
    tagId: null,
    commenting,
    commentsModerated,
    draft,
    hidden,
    unrevealed,
    viewerIsCreator,
    viewerIsBlocked,
    guestsAreOff,
  };
}

function commenterOf(viewer: Viewer, row: CommentRow): Commenter {
  if (row.isAnonymous) return { kind: 'anonymous creator' };
  if (row.guestName)
    return {
      kind: 'guest',
      name: row.guestName,
      email: asAdminWho('see guests’ addresses', viewer).allowed ? row.guestEmail : null,
    };
  if (!row.userId) return { kind: 'account deleted' };
  const { userId, username, pseudId: id, pseud: name, iconKey, iconAlt } = row;
  return {
    kind: 'member',
    userId,
    username,
    pseud: { id, name, iconKey, iconAlt },
    isOfficial: Boolean(row.isOfficial),
  };
}
