import { DEFAULT_PREFERENCES, preferencesOf, type Viewer } from '#archive/users';
import { clockTime, currentLanguage } from '#platform/i18n';

const monthFormats = new Map<string, Intl.DateTimeFormat>();

/** `2024-03-09` */
export function isoDate(moment: Date): string {
  return moment.toISOString().slice(0, 10);
}

/** `2024-03-09 17:05 UTC` */
export function isoMinute(moment: Date): string {
  return `${isoDate(moment)} ${moment.toISOString().slice(11, 16)} UTC`;
}

/** `2024-03-09 18:05 (Europe/Paris)`, in the viewer's own zone. */
export function localMinute(viewer: Viewer, moment: Date): string {
  const { timeZone } = preferencesOf(viewer);
  return `${clockTime(moment, timeZone).replace('T', ' ')} (${timeZone.replaceAll('_', ' ')})`;
}

/** For partials/moment.hbs. Where the viewer has chosen no zone, a script puts it into the browser's. */
export function momentView(viewer: Viewer, moment: Date): { iso: string; text: string; isGuessed: boolean } {
  return {
    iso: moment.toISOString(),
    text: localMinute(viewer, moment),
    isGuessed: preferencesOf(viewer).timeZone === DEFAULT_PREFERENCES.timeZone,
  };
}

/** `09 Mar 2024` */
export function blurbDate(moment: Date): string {
  const language = currentLanguage();
  if (!monthFormats.has(language))
    monthFormats.set(language, new Intl.DateTimeFormat(language, { month: 'short', timeZone: 'UTC' }));
  const [year, , day] = isoDate(moment).split('-');
  return `${day} ${monthFormats.get(language)?.format(moment)} ${year}`;
}
