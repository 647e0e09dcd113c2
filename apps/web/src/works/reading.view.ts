import { isRecordedFor } from '#archive/history';
import {
  type ChapterEntry,
  type OpenWork,
  type OwnReading,
  READING_STATUSES,
  type ReadingStatus,
} from '#archive/works';
import { t } from '#platform/i18n';
import { paths } from '../paths.js';
import type { Reader } from './work.view.js';

const STATUS_LABELS: Record<ReadingStatus, () => string> = {
  reading: () => t('Reading'),
  finished: () => t('Finished'),
  dropped: () => t('Dropped'),
};

/** Words a minute. Each character of these languages counts as a word. */
const SPEEDS: Record<string, number> = { zh: 400, yue: 400, ja: 500, th: 900 };
const USUAL_SPEED = 250;

export function statusLabel(status: ReadingStatus): string {
  return STATUS_LABELS[status]();
}

export function readingTime(words: number, language: string): string {
  const minutes = Math.max(1, Math.round(words / (SPEEDS[language] ?? USUAL_SPEED)));
  if (minutes < 60) return t('{minutes} min', { minutes });
  const hours = minutes < 600 ? Math.round(minutes / 30) / 2 : Math.round(minutes / 60);
  return t('{hours, number} h', { hours });
}

export function resumePath(work: { id: number }, reading: OwnReading | null): string | null {
  const isUnderWay =
    reading?.chapterId &&
    (reading.status === 'reading' || (reading.status === 'finished' && reading.since === 'chapter added'));
  return isUnderWay ? `${paths.chapter(work, { id: reading.chapterId! })}#place-${reading.place}` : null;
}

/** What a member's history adds to a work's page. Null if the work is not recorded for this viewer. */
export function ownReadingView(
  { viewer, isGoingOn }: Reader,
  work: OpenWork,
  index: ChapterEntry[],
  shown: ChapterEntry[],
): object | null {
  if (!isRecordedFor(viewer, work)) return null;
  const { reading } = work;
  const stoppedIn = index.find(({ id }) => id === reading?.chapterId);
  const [path, isHere] = [resumePath(work, reading), shown.some(({ id }) => id === stoppedIn?.id)];
  const isAtTop = stoppedIn?.id === shown[0]?.id && reading?.place === 0;
  return {
    placePath: paths.reading(work, 'place'),
    statusPath: paths.reading(work, 'reading_status'),
    statuses: READING_STATUSES.map((status) => ({
      value: status,
      label: statusLabel(status),
      isOn: reading?.status === status,
    })),
    hasStatus: Boolean(reading?.status),
    mark: reading?.toRead
      ? { action: paths.reading(work, 'mark_as_read'), label: t('Mark as Read') }
      : { action: paths.reading(work, 'mark_for_later'), label: t('Mark for Later') },
    resume: path &&
      stoppedIn &&
      !isGoingOn &&
      !isAtTop && {
        path: isHere ? `#place-${reading!.place}-${stoppedIn.id}` : path,
        chapter: index.length > 1 && String(stoppedIn.number),
      },
  };
}
