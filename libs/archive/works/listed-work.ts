import type { Viewer } from '#archive/users';
import { Sql, sql } from '#platform/database';
import { UNREVEALED_IN } from './collected.js';
import { FIGURES, figuresFrom } from './figures.js';
import { type OwnReading, readingFrom, readingOf } from './own-reading.js';
import { seriesPartsFor, seriesPartsFrom } from './series-parts.js';
import { isCreator, isMysteryTo } from './visibility.js';
import { CREATORS_VERSION, type WorkFacts } from './work-reading.js';

/** Enough of a work to find its blurb in the cache, and all that stays outside the blurb. */
export type ListedWork = Pick<
  WorkFacts,
  | 'id'
  | 'version'
  | 'creatorsVersion'
  | 'concealments'
  | 'language'
  | 'wordCount'
  | 'postedChapters'
  | 'expectedChapters'
  | 'figures'
  | 'series'
  | 'unrevealedIn'
> & { viewerIsCreator: boolean; isMystery?: boolean; reading: OwnReading | null };

export type ListedRow = Omit<ListedWork, 'series' | 'figures' | 'reading'> & { figures: string } & Record<
    'series' | 'reading',
    string | null
  >;

/** For `listedFrom`, with the works table as `w`. `workId` is for a list whose rows can outlive their works. */
export function listedColumns(viewer: Viewer, workId = sql`w.id`): Sql {
  return sql`${revealedColumns(viewer, workId)}, (NOT w.draft AND ${isMysteryTo(viewer)}) AS isMystery, ${UNREVEALED_IN} AS unrevealedIn`;
}

/** The same, for a list that can hold no unrevealed work. */
export function revealedColumns(viewer: Viewer, workId = sql`w.id`): Sql {
  return sql`${workId} AS id, w.version, w.concealments, w.language, w.wordCount, w.postedChapters, w.expectedChapters,
    ${CREATORS_VERSION} AS creatorsVersion, ${FIGURES} AS figures, ${seriesPartsFor(viewer)} AS series, ${readingOf(viewer, workId)} AS reading,
    ${isCreator(viewer)} AS viewerIsCreator`;
}

export function listedFrom<Row extends ListedRow>(row: Row): Omit<Row, keyof ListedRow> & ListedWork {
  return {
    ...row,
    series: seriesPartsFrom(row.series),
    figures: figuresFrom(row.figures),
    reading: readingFrom(row.reading),
  };
}
