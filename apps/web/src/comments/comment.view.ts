import {
  type Comment,
  type Thread,
  canApproveComment,
  canDeleteComment,
  canEditComment,
  canFreezeComment,
  canHideComment,
  canMarkSpam,
  canReply,
  commenterName,
  isAwaitingReview,
} from '#archive/comments';
import { type Viewer, asMember } from '#archive/users';
import type { Paged } from '#platform/database';
import { t } from '#platform/i18n';
import type { Verdict } from '#platform/rules';
import { safe } from '#platform/templates';
import { withoutImages } from '#text';
import { localMinute } from '../frame/dates.js';
import { pagerFor } from '../listings/listing.view.js';
import { paths } from '../paths.js';
import { avoidanceLinks } from '../sifting/avoidance-links.js';
import { draftNameOf } from './comment.form.js';

const PLACEHOLDERS = {
  deleted: () => t('This comment has been deleted.'),
  hidden: () => t('This comment is not shown.'),
  muted: () => t('This comment is by someone you have muted.'),
};

/** For comments/threads.hbs. `url` is the page's own, and gets the page's number. */
export function threadsView(viewer: Viewer, found: Paged<Thread>, url: string, { namesChapters = false } = {}): object {
  return {
    threads: found.items.map((thread) => threadView(viewer, thread, namesChapters)),
    pager: pagerFor(found, url, 'comments'),
  };
}

function threadView(viewer: Viewer, thread: Thread, namesChapter = false): object {
  return {
    ...commentView(viewer, thread, namesChapter),
    replies: thread.replies.map((reply) => threadView(viewer, reply)),
    moreReplies: thread.replyCount > thread.replies.length,
  };
}

export function commentView(viewer: Viewer, comment: Comment, namesChapter = false): object {
  const { id, by, withheld, chapterNumber, editedAt } = comment;
  const marks = [
    by?.kind === 'member' && by.isOfficial && t('Official'),
    isAwaitingReview(comment) && t('Unreviewed'),
    // Whoever sent it is not told what the check made of it.
    comment.review === 'held' && !comment.viewerWrote && t('May be spam'),
    comment.review === 'spam' && t('Spam'),
    comment.hidden && t('Hidden'),
    comment.frozen && t('Frozen'),
  ];
  return {
    id,
    path: paths.comment(comment),
    placeholder: withheld && PLACEHOLDERS[withheld](),
    author: by && commenterName(by),
    authorPath: by?.kind === 'member' && paths.pseud(by, by.pseud.name),
    guestEmail: by?.kind === 'guest' && by.email,
    icon: by?.kind === 'member' ? { path: paths.icon(by.pseud), alt: by.pseud.iconAlt } : { alt: '' },
    marks: marks.filter(Boolean),
    chapter: namesChapter && chapterNumber && t('on chapter {number}', { number: String(chapterNumber) }),
    time: localMinute(viewer, comment.createdAt),
    edited: editedAt && localMinute(viewer, editedAt),
    content: safe(withoutImages(comment.content)),
    replyPath: canReply(viewer, comment).allowed && paths.comment(comment, 'reply'),
    replyDraftName: draftNameOf(viewer, paths.comment(comment, 'comments')),
    editPath: canEditComment(viewer, comment).allowed && paths.comment(comment, 'edit'),
    isReportable: !comment.viewerWrote && !comment.deleted && withheld !== 'hidden',
    approvePath: canApproveComment(viewer, comment).allowed && paths.comment(comment, 'approval'),
    ...rarerActions(viewer, comment),
  };
}

function rarerActions(viewer: Viewer, comment: Comment): object {
  const [member, { by, frozen, hidden, review }] = [asMember(viewer), comment];
  const toggle = (verdict: Verdict, resource: string, isOn: boolean, [on, off]: string[]): object[] =>
    verdict.allowed
      ? [{ action: paths.comment(comment, resource), method: isOn ? 'delete' : 'post', label: isOn ? off : on }]
      : [];
  const switches = [
    ...toggle(canFreezeComment(viewer, comment), 'freeze', frozen, [t('Freeze thread'), t('Unfreeze thread')]),
    ...toggle(canMarkSpam(viewer, comment), 'spam', review === 'spam', [t('Spam'), t('Not spam')]),
    ...toggle(canHideComment(viewer, comment), 'hiding', hidden, [t('Hide'), t('Unhide')]),
  ];
  const other = member && by?.kind === 'member' && !by.isOfficial && !comment.viewerWrote ? by : null;
  const links = [
    ...(canDeleteComment(viewer, comment).allowed
      ? [{ label: t('Delete'), path: paths.comment(comment, 'confirm_delete') }]
      : []),
    ...(other ? avoidanceLinks(member!, other) : []),
  ];
  return { switches, links, hasMore: switches.length + links.length > 0 };
}

/** The page that all of a comment's neighbours are on. */
export function venueLink({ venue, subject, chapterId, chapterNumber }: Comment): { label: string; path: string } {
  if (venue.newsId) return { label: subject, path: paths.news({ id: venue.newsId }) };
  if (!venue.workId) return { label: subject, path: paths.tagComments({ name: subject }) };
  const work = { id: venue.workId };
  return {
    label: subject,
    path: `${chapterNumber ? paths.chapter(work, { id: chapterId! }) : paths.work(work)}?show_comments=true`,
  };
}
