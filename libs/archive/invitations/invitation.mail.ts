import { defineMail } from '#platform/mail';

export const invitationMail = defineMail<{ invitationId: number }>('invitation', 'prompt');
/** The same from the queue, which can be thousands at a time. */
export const queueInvitationMail = defineMail<{ invitationId: number }>('queue-invitation', 'bulk');
export const queuePlaceMail = defineMail<{ entryId: number }>('queue-place', 'prompt');
/** A count of 0 means that their request was declined. */
export const invitationsGrantedMail = defineMail<{ userId: number; count: number }>('invitations-granted', 'bulk');
