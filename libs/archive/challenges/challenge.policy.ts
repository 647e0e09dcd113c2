import { canMaintain, canOversee, canOwn, type Collection, isMaintainer } from '#archive/collections';
import type { Viewer } from '#archive/users';
import { t } from '#platform/i18n';
import { allow, deny, type Verdict } from '#platform/rules';
import type { Challenge } from './challenge.js';

export const MAX_SIGN_UPS = 5000;
/** With fewer, the counts would tell who offered what. */
export const SIGN_UPS_FOR_A_SUMMARY = 5;

export function canSignUp(collection: Collection, challenge: Challenge): Verdict {
  return challenge.isOpen || isMaintainer(collection) ? allow : deny(t('Sign-ups are closed.'));
}

/** An owner can mend anyone's in an exchange, since one that is invalid holds up the matching. */
export function canEditSignUp(collection: Collection, challenge: Challenge, signUpId: number): Verdict {
  if (signUpId === challenge.signUpId) return canSignUp(collection, challenge);
  return challenge.kind === 'exchange' ? canOwn(collection) : deny(t('That sign-up is someone else’s.'));
}

export function canDeleteSignUp(collection: Collection, challenge: Challenge, signUpId: number): Verdict {
  return signUpId === challenge.signUpId ? canSignUp(collection, challenge) : canMaintain(collection);
}

export function canSeeRequests(viewer: Viewer, collection: Collection): Verdict {
  return collection.challenge === 'meme' || collection.showsRequests ? allow : canOversee(viewer, collection);
}

export function canMatch(challenge: Challenge): Verdict {
  if (challenge.sentAt) return deny(t('The assignments have been sent. Purge them to match again.'));
  if (challenge.isOpen) return deny(t('Close sign-ups before matching.'));
  return challenge.matchState === 'running' ? deny(t('Matching is under way. Wait for it, or cancel it.')) : allow;
}
