import { ownBookmarkOf } from '#archive/bookmarks';
import { type Venue, awaitingReviewCountFor, canComment, venueColumns } from '#archive/comments';
import { canGiveKudos, hasGivenKudos, newestKudosOf } from '#archive/kudos';
import { subscriptionTo } from '#archive/subscriptions';
import { type PseudChoice, type Viewer, asMember, preferencesOf, pseudChoicesOf } from '#archive/users';
import { type ChapterEntry, isBlockedByACreator, isOutOfSight, seesAsCreator } from '#archive/works';
import { listFrom, seldom, type SeldomColumns, Sql, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { deny } from '#platform/rules';
import { ownBookmarkView } from '../bookmarks/bookmark.form.js';
import { commentForm, commentFormView } from '../comments/comment.form.js';
import { threadsView } from '../comments/comment.view.js';
import { subscriptionButton } from '../following/subscription.view.js';
import { giversView } from '../kudos/kudos.view.js';
import { paths, withParameter, withoutParameters } from '../paths.js';
import type { LinkedWork } from './work-links.js';
import type { Reader } from './work.view.js';

/** What readers have left on a work, and what this one has. It is read with the work. */
export interface Feedback extends Venue {
  kudosNames: string | null;
  awaitingReview?: number;
  gaveKudos?: number;
  subscriptionId?: number | null;
  bookmark?: string | null;
  pseuds?: string | null;
}

/** A work as its own page needs it. */
export type WorkToRead = LinkedWork & Feedback;

export function feedbackColumnsFor(viewer: Viewer, id: number): Sql {
  const member = asMember(viewer);
  const own = member
    ? sql`, ${hasGivenKudos(member)} AS gaveKudos, ${subscriptionTo(member, { type: 'Work', id })} AS subscriptionId,
      ${pseudChoicesOf(member)} AS pseuds`
    : sql``;
  return sql`${venueColumns(viewer, sql`NULL`)}, ${newestKudosOf(id)} AS kudosNames ${own}`;
}

export function seldomFeedbackFor(viewer: Viewer, id: number): SeldomColumns {
  const member = asMember(viewer);
  return {
    ...(viewer && {
      awaitingReview: { isThere: seesAsCreator(viewer), value: awaitingReviewCountFor(viewer) },
    }),
    ...(member && {
      viewerIsBlocked: seldom(
        sql`avoidances WHERE otherUserId = ${member.id} AND kind = 'block'`,
        isBlockedByACreator(member),
      ),
      bookmark: seldom(
        sql`bookmarks WHERE workId = w.id AND userId = ${member.id}`,
        ownBookmarkOf(member, { type: 'Work', id }),
      ),
    }),
  };
}

/** Null if the viewer may read the text and nothing beside it. `threads` is there when they were asked for. */
export function feedbackView(
  { viewer, url, threads, commentsAreOn }: Reader,
  work: WorkToRead,
  chapter: ChapterEntry | undefined,
): object | null {
  if (work.draft || (work.unrevealed && !work.viewerSeesAsCreator)) return null;
  const [member, pseuds] = [asMember(viewer), listFrom<PseudChoice>(work.pseuds)];
  const { kudos, guestKudos, comments } = work.figures;
  const names = work.kudosNames?.split(',') ?? [];
  const moreMembers = kudos - guestKudos - names.length;
  const verdict = !commentsAreOn
    ? deny(t('Comments are switched off for a while.'))
    : chapter?.draft
      ? deny(t('Only a posted chapter takes comments.'))
      : canComment(viewer, work);
  const action = chapter ? `${paths.chapter(work, chapter)}/comments` : paths.comments(work);
  // The count is of the whole work, and a chapter's page lists only its own.
  const isOneOfMany = chapter !== undefined && work.postedChapters > 1;
  const isCounted = comments > 0 && !isOneOfMany && !preferencesOf(viewer).hideNumbers;

  return {
    kudos: { ...giversView(viewer, names, moreMembers, guestKudos), allPath: moreMembers > 0 && paths.kudos(work) },
    kudosButton: canGiveKudos(viewer, work).allowed && { workId: work.id, isGiven: Boolean(work.gaveKudos) },
    commentForm: verdict.allowed && commentFormView(viewer, commentForm.with({}), action, work, pseuds),
    whyNoComment: !verdict.allowed && verdict.reason,
    logInPath: !viewer && commentsAreOn && work.commenting !== 'disable_all' && paths.logIn(url),
    commentsLink: commentsAreOn && {
      path: threads
        ? withoutParameters(url, 'show_comments', 'page')
        : `${withParameter(url, 'show_comments', 'true')}#comments`,
      label: threads
        ? t('Hide Comments')
        : isCounted
          ? t('Comments ({comments, number})', { comments })
          : t('Comments'),
    },
    comments: threads && threadsView(viewer, threads, url, { namesChapters: !chapter }),
    allCommentsPath: isOneOfMany && paths.comments(work),
    review: Number(work.awaitingReview) > 0 && {
      count: Number(work.awaitingReview),
      path: paths.comments(work, 'unreviewed'),
    },
    ...(member &&
      !isOutOfSight(work) && {
        subscription: subscriptionButton(member, { type: 'Work', id: work.id }, work.subscriptionId),
        bookmark: ownBookmarkView({ type: 'Work', id: work.id }, work.bookmark, pseuds),
      }),
  };
}
