import { z } from 'zod';
import type { Chapter } from '#archive/works';
import { t } from '#platform/i18n';
import { refuse } from '#platform/rules';

const EARLIEST_YEAR = 1900;

/** A calendar day in UTC, such as `2024-03-09`. */
export function dayOf(moment: Date): string {
  return moment.toISOString().slice(0, 10);
}

/** Year, month and day as typed, giving a day, or null if all three are blank. */
export const publicationDay = z
  .array(z.string().trim().normalize('NFKC'))
  .default([])
  .transform((parts, context) => {
    if (parts.every((part) => part === '')) return null;
    const [year = '', month = '', date = ''] = parts;
    const day = `${year}-${month.padStart(2, '0')}-${date.padStart(2, '0')}`;
    if (!z.iso.date().safeParse(day).success)
      return refuse(context, t('That is not a date. Give the day, the month and all four digits of the year.'));
    if (Number(year) < EARLIEST_YEAR)
      return refuse(context, t('The date cannot be before {year}.', { year: String(EARLIEST_YEAR) }));
    const today = dayOf(new Date());
    return day > today
      ? refuse(context, t('The date cannot be in the future. Here it is {today} (UTC).', { today }))
      : day;
  });

/** A chapter dated today has the present time, so that it is the newest in a list. Any other day has noon. */
export function setPublicationDay(chapter: Chapter, day: string | null): void {
  if (day === null) {
    if (chapter.draft) chapter.publishedAt = null;
  } else if (!chapter.publishedAt || dayOf(chapter.publishedAt) !== day) {
    const now = chapter.draft ? null : new Date();
    chapter.publishedAt = day === dayOf(new Date()) ? now : new Date(`${day}T12:00:00Z`);
  }
}
