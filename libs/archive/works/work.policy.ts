import { type TagName, isAdultRating } from '#archive/tags';
import { t } from '#platform/i18n';
import { type Verdict, allow, deny } from '#platform/rules';

/** These take a work as it was opened for one viewer. */

export function canEditWork(work: { viewerIsCreator: boolean }): Verdict {
  return work.viewerIsCreator ? allow : deny(t('Only its creators can change a work.'));
}

export function needsAdultConsent(work: { viewerIsCreator: boolean; tags: TagName[] }): boolean {
  return !work.viewerIsCreator && work.tags.some(isAdultRating);
}

export function givesHit(work: Record<'viewerIsCreator' | 'draft' | 'hidden' | 'unrevealed', boolean>): boolean {
  return !work.viewerIsCreator && !isOutOfSight(work);
}

/** Readers cannot see it, so it takes no feedback from those who can. */
export function isOutOfSight(work: Record<'draft' | 'hidden' | 'unrevealed', boolean>): boolean {
  return work.draft || work.hidden || work.unrevealed;
}

/** These hold for every viewer, the work's creators too. */
export function canDownloadOrShare(work: Record<'draft' | 'hidden' | 'unrevealed', boolean>): Verdict {
  if (work.draft) return deny(t('A draft cannot be downloaded or shared until it is posted.'));
  return work.hidden || work.unrevealed
    ? deny(t('This work cannot be downloaded or shared while readers cannot see it.'))
    : allow;
}
