import { type Member, type Viewer, asMember, preferencesOf } from '#archive/users';
import { Sql, sql } from '#platform/database';

export const READING_STATUSES = ['reading', 'finished', 'dropped'] as const;
export type ReadingStatus = (typeof READING_STATUSES)[number];

/** What the viewer's history holds of one work. */
export interface OwnReading {
  visitedAt: Date;
  visits: number;
  toRead: boolean;
  status: ReadingStatus | null;
  /** Null if they have not begun, or that chapter has gone. */
  chapterId: number | null;
  /** The paragraph in that chapter, from 0. */
  place: number;
  since: 'chapter added' | 'edited' | null;
}

/** The viewer, if that is a member who keeps a history. */
export function historyKeeper(viewer: Viewer): Member | null {
  return preferencesOf(viewer).history ? asMember(viewer) : null;
}

/** A column for `readingFrom`, in a query of works. */
export function readingOf(viewer: Viewer, workId = sql`w.id`): Sql {
  const member = historyKeeper(viewer);
  if (!member) return sql`NULL`;
  return sql`(SELECT CONCAT(JSON_OBJECT('visitedAt', UNIX_TIMESTAMP(rd.visitedAt), 'visits', rd.visits, 'toRead', rd.toRead,
      'status', rd.status, 'place', rd.place, 'chapterId', (SELECT id FROM chapters WHERE id = rd.chapterId AND workId = w.id AND NOT draft),
      'since', CASE WHEN w.majorVersion > rd.majorVersion THEN 'chapter added' WHEN w.minorVersion > rd.minorVersion THEN 'edited' END))
    FROM readings rd WHERE rd.userId = ${member.id} AND rd.workId = ${workId})`;
}

export function readingFrom(column: string | null): OwnReading | null {
  const stored = JSON.parse(column ?? 'null') as (Omit<OwnReading, 'visitedAt'> & { visitedAt: number }) | null;
  return (
    stored && { ...stored, toRead: Boolean(stored.toRead), visitedAt: new Date(Math.round(stored.visitedAt * 1000)) }
  );
}
