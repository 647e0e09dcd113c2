import type { Viewer } from '#archive/users';
import { type Sql, jsonList, sql } from '#platform/database';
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
 * A column for a query of works. It is read with the work and never cached, because a part's number depends on which of
 * the other works the viewer can open.
 */
export function seriesPartsFor(viewer: Viewer | 'any member'): Sql {
  // In here `w` is another work of the series.
  const others = sql`series_works other STRAIGHT_JOIN works w ON w.id = other.workId
    WHERE other.seriesId = own.seriesId AND ${numberedFor(viewer)}`;
  const pairs = sql`'id', s.id, 'title', s.title,
    'part', 1 + (SELECT COUNT(*) FROM ${others} AND other.position < own.position),
    'previousId', (SELECT w.id FROM ${others} AND other.position < own.position ORDER BY other.position DESC LIMIT 1),
    'nextId', (SELECT w.id FROM ${others} AND other.position > own.position ORDER BY other.position LIMIT 1)`;
  return sql`(SELECT ${jsonList(pairs, sql`s.id`)} FROM series_works own JOIN series s ON s.id = own.seriesId WHERE own.workId = w.id AND NOT s.hidden)`;
}
