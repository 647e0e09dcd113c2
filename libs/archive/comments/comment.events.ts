import { defineEvent } from '#platform/events';

export const commentPosted = defineEvent<{ commentId: number }>('comment.posted');
export const commentEdited = defineEvent<{ commentId: number }>('comment.edited');
/** `wasUnreviewed` means that all but the one whom it answers have been told already. */
export const commentApproved = defineEvent<{ commentId: number; byUserId: number | null; wasUnreviewed: boolean }>(
  'comment.approved',
);
