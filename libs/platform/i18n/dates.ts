import { clockTime } from './time-zones.js';
import { currentLanguage, t } from './translate.js';

/** In English, dates keep the forms that other people's programs read. Any other language gets its own. */
const STYLES = {
  day: { dateStyle: 'medium' },
  minute: { dateStyle: 'medium', timeStyle: 'short' },
  month: { month: 'short' },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

const formats = new Map<string, Intl.DateTimeFormat>();

/** `2024-03-09` in every language, for programs and the names of files. */
export function isoDate(moment: Date): string {
  return moment.toISOString().slice(0, 10);
}

/** `2024-03-09` */
export function dayText(moment: Date): string {
  return isEnglish() ? isoDate(moment) : formatted(moment, 'day');
}

/** `09 Mar 2024` */
export function blurbDate(moment: Date): string {
  const [year, , day] = isoDate(moment).split('-');
  return isEnglish() ? `${day} ${formatted(moment, 'month')} ${year}` : dayText(moment);
}

/** `2024-03-09 18:05` */
export function minuteIn(moment: Date, timeZone: string): string {
  return isEnglish() ? clockTime(moment, timeZone).replace('T', ' ') : formatted(moment, 'minute', timeZone);
}

/** `2024-03-09 17:05 UTC` */
export function utcMinute(moment: Date): string {
  return `${minuteIn(moment, 'UTC')} UTC`;
}

function isEnglish(): boolean {
  return /^en\b/.test(currentLanguage());
}

function formatted(moment: Date, style: keyof typeof STYLES, timeZone = 'UTC'): string {
  const key = `${currentLanguage()} ${style} ${timeZone}`;
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(currentLanguage(), { ...STYLES[style], timeZone }));
  return formats.get(key)!.format(moment);
}

export function tryAgainIn(seconds: number): string {
  const minutes = Math.ceil(seconds / 60);
  return minutes < 120
    ? t('Try again in {minutes, plural, one {a minute} other {# minutes}}.', { minutes })
    : t('Try again in {hours, number} hours.', { hours: Math.ceil(minutes / 60) });
}
