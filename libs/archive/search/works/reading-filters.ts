import { onShelf } from '#archive/history';
import { sql } from '#platform/database';
import { t } from '#platform/i18n';

/** How a member's own history can narrow a search, by the names that addresses use. */
export const READING_FILTERS = {
  unread: {
    hides: true,
    readings: sql`r.status IN ('finished', 'dropped')`,
    label: () => t('Hide what I have finished or dropped'),
  },
  unopened: {
    hides: true,
    readings: sql`(r.visits > 0 OR r.status IS NOT NULL)`,
    label: () => t('Hide all that I have opened'),
  },
  all: { hides: false, readings: onShelf('all'), label: () => t('Only my history') },
  'to-read': { hides: false, readings: onShelf('to-read'), label: () => t('Only what I have marked for later') },
  reading: { hides: false, readings: onShelf('reading'), label: () => t('Only what I am reading') },
  finished: { hides: false, readings: onShelf('finished'), label: () => t('Only what I have finished') },
  dropped: { hides: false, readings: onShelf('dropped'), label: () => t('Only what I have dropped') },
};
