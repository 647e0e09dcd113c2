import type { ReadingStatus } from '#archive/works';

/** One page opened, or one place reached. */
export interface Note {
  workId: number;
  at: number;
  /** The work as it was opened. A place that is reported by a script has none. */
  opened?: { majorVersion: number; minorVersion: number; isNewVisit: boolean };
  chapterId?: number;
  place?: number;
  isAtEnd?: boolean;
}

export interface Reading {
  visitedAt: Date;
  visits: number;
  majorVersion: number;
  minorVersion: number;
  status: ReadingStatus | null;
  chapterId: number | null;
  place: number;
}

/** A place counts only in a work that has been opened, and never overrules a status that was chosen by hand. */
export function withNote(
  before: Reading | undefined,
  { at, opened, chapterId, place, isAtEnd }: Note,
): Reading | undefined {
  if (!before && !opened) return undefined;
  const reading = {
    visitedAt: new Date(at),
    visits: 0,
    majorVersion: 0,
    minorVersion: 0,
    status: null,
    chapterId: null,
    place: 0,
    ...before,
  };
  if (opened) {
    const { isNewVisit, ...versions } = opened;
    Object.assign(reading, versions, {
      visitedAt: new Date(at),
      visits: Math.max(1, reading.visits + Number(isNewVisit)),
    });
  }
  if (chapterId)
    Object.assign(reading, { chapterId, place: place ?? (chapterId === reading.chapterId ? reading.place : 0) });
  if (chapterId) reading.status ??= 'reading';
  if (isAtEnd && reading.status === 'reading') reading.status = 'finished';
  return reading;
}
