import { type Permission, canAdmin } from '#archive/admins';
import { type Viewer, asAdmin, canPublish, canSeeWrangling } from '#archive/users';
import { isOutOfSight } from '#archive/works';
import { t } from '#platform/i18n';
import { type Verdict, allow, deny } from '#platform/rules';
import { type Comment, type Venue, isAwaitingReview } from './comment.js';

const ON_NEWS = 'approve, freeze or hide comments on news';

export function canComment(viewer: Viewer, venue: Venue): Verdict {
  if (asAdmin(viewer)) return deny(t('An admin cannot comment.'));
  const standing = canPublish(viewer);
  if (!standing.allowed) return standing;
  if (venue.tagId) return canSeeWrangling(viewer);
  if (venue.newsId && (venue.isClosed || venue.commenting === 'disable_all'))
    return deny(t('Comments on this post are closed.'));
  if (isOutOfSight(venue)) return deny(t('This work takes no comments while readers cannot see it.'));
  if (venue.commenting === 'disable_all') return deny(t('Comments are turned off for this work.'));
  if (!viewer && (venue.commenting !== 'enable_all' || venue.guestsAreOff))
    return deny(t('Only members can comment here.'));
  return venue.viewerIsBlocked ? deny(t('You cannot comment on this work.')) : allow;
}

export function canReply(viewer: Viewer, comment: Comment): Verdict {
  if (isAwaitingReview(comment)) return deny(t('A comment cannot be answered until it is approved.'));
  if (comment.frozen) return deny(t('This thread is frozen.'));
  if (comment.deleted || comment.hidden || comment.review === 'spam' || comment.refusesViewer)
    return deny(t('You cannot reply to this comment.'));
  return canComment(viewer, comment.venue);
}

export function canEditComment(viewer: Viewer, comment: Comment): Verdict {
  if (!comment.viewerWrote) return deny(t('Only its writer can edit a comment.'));
  if (comment.frozen) return deny(t('This thread is frozen.'));
  if (comment.isAnswered) return deny(t('A comment cannot be edited once it has a reply.'));
  if (comment.hidden || comment.review === 'spam' || comment.parentRefusesViewer)
    return deny(t('You cannot edit this comment.'));
  return canComment(viewer, comment.venue);
}

export function canDeleteComment(viewer: Viewer, comment: Comment): Verdict {
  if (comment.deleted) return deny(t('This comment has been deleted already.'));
  return comment.viewerWrote
    ? allow
    : asCreatorOr(comment.venue.newsId ? 'delete comments on news' : 'delete comments', viewer, comment.venue);
}

export function canReviewComments(viewer: Viewer, venue: Venue): Verdict {
  return asAdmin(viewer) ? allow : asCreatorOr(null, viewer, venue);
}

/** An admin can overrule the spam check, but not a creator's moderation. */
export function canApproveComment(viewer: Viewer, comment: Comment): Verdict {
  if (!isAwaitingReview(comment)) return deny(t('This comment is not waiting for review.'));
  const { review, venue } = comment;
  return asCreatorOr(review === 'held' ? toMarkSpam(venue) : venue.newsId ? ON_NEWS : null, viewer, venue);
}

export function canFreezeComment(viewer: Viewer, { venue }: Comment): Verdict {
  return asCreatorOr(
    venue.newsId ? ON_NEWS : venue.tagId ? 'freeze comments on tags' : 'freeze comments on works',
    viewer,
    venue,
  );
}

export function canHideComment(viewer: Viewer, { venue }: Pick<Comment, 'venue'>): Verdict {
  return asAdminWho(venue.newsId ? ON_NEWS : venue.tagId ? 'hide comments on tags' : 'hide comments on works', viewer);
}

/** A creator can mark a guest's comment, and only an admin can undo that. */
export function canMarkSpam(viewer: Viewer, comment: Comment): Verdict {
  return comment.review !== 'spam' && comment.by?.kind === 'guest'
    ? asCreatorOr(toMarkSpam(comment.venue), viewer, comment.venue)
    : asAdminWho(toMarkSpam(comment.venue), viewer);
}

function toMarkSpam({ newsId }: Venue): Permission {
  return newsId ? 'mark spam on news' : 'mark spam';
}

export function asAdminWho(permission: Permission, viewer: Viewer): Verdict {
  const admin = asAdmin(viewer);
  return admin ? canAdmin(admin, permission) : deny(t('Only an admin can do that.'));
}

function asCreatorOr(permission: Permission | null, viewer: Viewer, venue: Venue): Verdict {
  if (permission && asAdmin(viewer)) return asAdminWho(permission, viewer);
  return venue.viewerIsCreator ? allow : deny(t('Only the work’s creators can do that.'));
}
