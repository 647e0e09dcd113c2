import { DEFAULT_PREFERENCES, preferencesOf, type Viewer } from '#archive/users';
import { minuteIn } from '#platform/i18n';

/** `2024-03-09 18:05 (Europe/Paris)`, in the viewer's own zone. */
export function localMinute(viewer: Viewer, moment: Date): string {
  const { timeZone } = preferencesOf(viewer);
  return `${minuteIn(moment, timeZone)} (${timeZone.replaceAll('_', ' ')})`;
}

/** For partials/moment.hbs. Where the viewer has chosen no zone, a script puts it into the browser's. */
export function momentView(viewer: Viewer, moment: Date): { iso: string; text: string; isGuessed: boolean } {
  return {
    iso: moment.toISOString(),
    text: localMinute(viewer, moment),
    isGuessed: preferencesOf(viewer).timeZone === DEFAULT_PREFERENCES.timeZone,
  };
}
