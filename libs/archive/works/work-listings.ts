import { Injectable } from '@nestjs/common';
import { type TagRef, type TagType, WORK_TAG_TYPES } from '#archive/tags';
import type { Viewer } from '#archive/users';
import { Database, type Sql, sql } from '#platform/database';
import { canSeeDraftsOf, listedAsDraftFor, listedFor, listedUnderCreatorFor } from './visibility.js';
import { CREATORS_VERSION, HITS, type WorkFacts } from './work-reading.js';

export const PAGE_SIZE = 20;
const RECENT_WORKS_SURVEYED = 300;

/** Enough of a work to find its blurb in the cache, and the figures that stay outside the blurb. */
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
  | 'hits'
>;

export interface Listing {
  works: ListedWork[];
  total: number;
  /** The page that was asked for, or the last one if there are not so many. */
  page: number;
  lastPage: number;
}

/** An account, or one of its pseuds. */
export interface Author {
  userId: number;
  pseudId?: number;
}

/** A canonical tag, and how many of some works have it or a synonym of it. */
export interface FilterCount extends TagRef {
  works: number;
}

const LISTED = sql`w.id, w.version, w.concealments, w.language, w.wordCount, w.postedChapters, w.expectedChapters,
  ${CREATORS_VERSION} AS creatorsVersion, ${HITS} AS hits`;

/** The lists of works that never need the search server. */
@Injectable()
export class WorkListings {
  constructor(private readonly db: Database) {}

  latest(viewer: Viewer, limit: number): Promise<ListedWork[]> {
    return this.newestFirst(listedFor(viewer), limit);
  }

  /** Those of the works that may be listed, in no particular order. */
  among(viewer: Viewer, workIds: number[]): Promise<ListedWork[]> {
    return sql`SELECT ${LISTED} FROM works w WHERE w.id IN (${workIds}) AND ${listedFor(viewer)}`.rows(this.db.read);
  }

  async countsOf(viewer: Viewer, author: Author): Promise<{ works: number; drafts: number }> {
    const counts = await sql`
      SELECT COUNT(IF(${listedUnderCreatorFor(viewer)}, 1, NULL)) AS works,
             COUNT(IF(${canSeeDraftsOf(viewer, author.userId)} AND ${listedAsDraftFor(viewer)}, 1, NULL)) AS drafts
      FROM works w WHERE ${writtenBy(author)}`.row<{ works: number; drafts: number }>(this.db.read);
    return { works: Number(counts?.works), drafts: Number(counts?.drafts) };
  }

  recentBy(viewer: Viewer, author: Author, limit: number): Promise<ListedWork[]> {
    return this.newestFirst(sql`${writtenBy(author)} AND ${listedUnderCreatorFor(viewer)}`, limit);
  }

  /** `total` is from `countsOf`, which the page needs anyway. */
  by(viewer: Viewer, author: Author, total: number, page: number): Promise<Listing> {
    return this.pageOf(sql`${writtenBy(author)} AND ${listedUnderCreatorFor(viewer)}`, total, page);
  }

  draftsOf(viewer: Viewer, author: Author, total: number, page: number): Promise<Listing> {
    return this.pageOf(sql`${writtenBy(author)} AND ${listedAsDraftFor(viewer)}`, total, page);
  }

  /** The `limit` most used of each type. */
  filtersOf(
    viewer: Viewer,
    author: Author,
    limit: number,
    types: readonly TagType[] = WORK_TAG_TYPES,
  ): Promise<FilterCount[]> {
    const works = sql`SELECT w.id FROM works w WHERE ${writtenBy(author)} AND ${listedUnderCreatorFor(viewer)}`;
    return this.filtersAmong(works, types, limit);
  }

  /** Counted over the latest works only, so that the cost does not grow with the archive. */
  activeFandoms(viewer: Viewer, limit: number): Promise<FilterCount[]> {
    const recent = sql`SELECT w.id FROM works w WHERE ${listedFor(viewer)} ORDER BY w.revisedAt DESC LIMIT ${RECENT_WORKS_SURVEYED}`;
    return this.filtersAmong(recent, ['fandom'], limit);
  }

  private async pageOf(condition: Sql, total: number, wanted: number): Promise<Listing> {
    const lastPage = Math.max(1, Math.ceil(total / PAGE_SIZE));
    const page = Math.min(wanted, lastPage);
    return { works: await this.newestFirst(condition, PAGE_SIZE, (page - 1) * PAGE_SIZE), total, page, lastPage };
  }

  /** The inner query picks the page, so that the columns are worked out for its rows alone. */
  private newestFirst(condition: Sql, limit: number, offset = 0): Promise<ListedWork[]> {
    const order = sql`ORDER BY w.revisedAt DESC, w.id DESC`;
    return sql`
      SELECT ${LISTED} FROM (SELECT w.id FROM works w WHERE ${condition} ${order} LIMIT ${limit} OFFSET ${offset}) page
      JOIN works w ON w.id = page.id ${order}`.rows(this.db.read);
  }

  private filtersAmong(workIds: Sql, types: readonly TagType[], limit: number): Promise<FilterCount[]> {
    return sql`
      SELECT id, type, name, works FROM (
        SELECT c.id, c.type, c.name, COUNT(DISTINCT chosen.id) AS works,
          ROW_NUMBER() OVER (PARTITION BY c.type ORDER BY COUNT(DISTINCT chosen.id) DESC, c.name) AS place
        FROM (${workIds}) chosen STRAIGHT_JOIN taggings tg ON tg.workId = chosen.id STRAIGHT_JOIN tags t ON t.id = tg.tagId
        STRAIGHT_JOIN tags c ON c.id = COALESCE(t.synonymOfId, t.id)
        WHERE t.type IN (${types}) AND c.canonical GROUP BY c.id) ranked
      WHERE place <= ${limit} ORDER BY place`.rows(this.db.read);
  }
}

function writtenBy({ userId, pseudId }: Author): Sql {
  return sql`w.id IN (SELECT workId FROM creatorships WHERE userId = ${userId} ${pseudId ? sql`AND pseudId = ${pseudId}` : sql``})`;
}
