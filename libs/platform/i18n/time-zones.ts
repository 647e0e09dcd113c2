import { DateTime, IANAZone } from 'luxon';
import { z } from 'zod';
import { t } from './translate.js';

export const TIME_ZONES = ['UTC', ...Intl.supportedValuesOf('timeZone')];

/** Any name of a zone, in any letter case, giving the one that is in `TIME_ZONES`. */
export const timeZone = z
  .string()
  .trim()
  .transform((typed) => typed.replaceAll(' ', '_'))
  .refine((name) => IANAZone.isValidZone(name), {
    abort: true,
    error: () => t('Choose a time zone, such as Europe/Paris.'),
  })
  .transform((name) => new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone);

/** `2024-03-09T17:05`, as a clock in that zone shows it. */
export function clockTime(moment: Date, zone: string): string {
  return DateTime.fromJSDate(moment, { zone }).toFormat("yyyy-MM-dd'T'HH:mm");
}

/** The first moment at which clocks in the zone show that time. `skipped` means that they jump over it. */
export function momentAt(typed: string, zone: string): Date | 'unreadable' | 'skipped' {
  const [, year, ...rest] =
    /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:T|,? +)(\d\d?)[:.](\d\d)(?::\d\d)?$/i.exec(typed.normalize('NFKC').trim()) ??
    [];
  const [month, day, hour, minute] = rest.map((part) => part.padStart(2, '0'));
  const clock = `${year}-${month}-${day}T${hour}:${minute}`;
  const moment = DateTime.fromISO(clock, { zone });
  if (!moment.isValid || hour === '24') return 'unreadable';
  if (clockTime(moment.toJSDate(), zone) !== clock) return 'skipped';
  return new Date(Math.min(...moment.getPossibleOffsets().map((possible) => possible.toMillis())));
}
