export { CommentModeration } from './comment-moderation.js';
export { CommentRemoval, passOnComments, removeComment } from './comment-removal.js';
export { lockComment } from './comment-states.js';
export { CommentThreads, awaitingReviewCountFor } from './comment-threads.js';
export { commentApproved, commentEdited, commentPosted } from './comment.events.js';
export {
  type Comment,
  type Thread,
  type Venue,
  commenterName,
  isAwaitingReview,
  venueColumns,
  venueOfNews,
  venueOfTag,
} from './comment.js';
export {
  canApproveComment,
  canComment,
  canDeleteComment,
  canEditComment,
  canFreezeComment,
  canHideComment,
  canMarkSpam,
  canReply,
  canReviewComments,
} from './comment.policy.js';
export { type CommentTarget, Comments, MAX_COMMENT_LENGTH } from './comments.js';
export { CommentsModule } from './comments.module.js';
export { Inbox, MAX_UNREAD_COUNTED, unreadCountFor } from './inbox.js';
export { COMMENTS_READ, MAX_WAVE, SpamWaves } from './spam-waves.js';
