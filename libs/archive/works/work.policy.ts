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
  return !work.viewerIsCreator && !work.draft && !work.hidden && !work.unrevealed;
}
