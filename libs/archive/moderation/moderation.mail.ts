import { defineMail } from '#platform/mail';
import type { ItemRef } from './item.js';

export const workHiddenMail = defineMail<{ workId: number; userId: number }>('work-hidden', 'comments');
/** With no copy, it was removed under seal. */
export const itemRemovedMail = defineMail<ItemRef & { userId: number; copyId: number | null }>(
  'item-removed',
  'comments',
);
/** A warning, a suspension or a ban, or the end of one. */
export const standingMail = defineMail<{ historyId: number }>('standing', 'prompt');
/** An admin has changed their address. It goes to the old one and to the new. */
export const emailReplacedMail = defineMail<{ historyId: number; to: 'old' | 'new' }>('email-replaced', 'prompt');
export const spamAlertMail = defineMail<{ adminId: number; since: number; until: number }>('spam-alert', 'bulk');
