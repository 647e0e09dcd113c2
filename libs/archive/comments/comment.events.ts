import { defineEvent } from '#platform/events';

export const commentPosted = defineEvent<{ commentId: number }>('comment.posted');
export const commentEdited = defineEvent<{ commentId: number }>('comment.edited');
export const commentApproved = defineEvent<{ commentId: number; byUserId: number | null }>('comment.approved');
