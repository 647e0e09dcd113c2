import type { Viewer } from '#archive/users';
import { type Sql, sql } from '#platform/database';
import { numberedFor } from './visibility.js';

/** A work's place in one series. */
export interface SeriesPart {
  id: number;
  title: string;
  part: number;
  previousId: number | null;
  nextId: number | null;
}

/**
 * A column for `seriesPartsFrom`, in a query of works. It is read with the work and never cached, because a part's number
 * depends on which of the other works the viewer can open. It is a line for each series, since for a list of JSON this
 * long MariaDB would make a file.
 */
export function seriesPartsFor(viewer: Viewer | 'any member'): Sql {
  // In here `w` is another work of the series. Each id is put behind its position, so that MAX and MIN find the neighbours.
  const isEarlier = sql`other.position < own.position`;
  const placed = sql`CONCAT(LPAD(other.position, 10, '0'), ':', w.id)`;
  const place = sql`(
    SELECT CONCAT(1 + COUNT(IF(${isEarlier}, 1, NULL)), ' ', COALESCE(MAX(IF(${isEarlier}, ${placed}, NULL)), ''), ' ', COALESCE(MIN(IF(other.position > own.position, ${placed}, NULL)), ''))
    FROM series_works other STRAIGHT_JOIN works w ON w.id = other.workId WHERE other.seriesId = own.seriesId AND ${numberedFor(viewer)})`;
  return sql`(SELECT GROUP_CONCAT(s.id, ' ', ${place}, ' ', s.title ORDER BY s.id SEPARATOR '\n')
    FROM series_works own JOIN series s ON s.id = own.seriesId WHERE own.workId = w.id AND NOT s.hidden)`;
}

export function seriesPartsFrom(column: string | null): SeriesPart[] {
  return (column?.split('\n') ?? []).map((line) => {
    const [id, part, previous, next, ...words] = line.split(' ');
    const idIn = (placed = ''): number | null => Number(placed.split(':')[1]) || null;
    return {
      id: Number(id),
      part: Number(part),
      title: words.join(' '),
      previousId: idIn(previous),
      nextId: idIn(next),
    };
  });
}
