import { Injectable } from '@nestjs/common';
import { type TagRef, type TagType, WORK_TAG_TYPES } from '#archive/tags';
import type { Member, Viewer } from '#archive/users';
import { Database, type Sql, listFrom, sql } from '#platform/database';
import { seriesPartsFor } from './series-parts.js';
import {
  canSeeDraftsOf,
  isCreator,
  isMysteryTo,
  listedAsDraftFor,
  listedFor,
  listedUnderCreatorFor,
} from './visibility.js';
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
  | 'series'
> & { viewerIsCreator: boolean; isMystery?: boolean };

export interface Listing {
  works: ListedWork[];
  total: number;
  /** The page that was asked for, or the last one if there are not so many. */
  page: number;
  lastPage: number;
}

export type WorkTitle = Pick<WorkFacts, 'id' | 'title' | 'draft'>;

/** An account, or one of its pseuds. */
export interface Author {
  userId: number;
  pseudId?: number;
}

/** A canonical tag, and how many of some works have it or a synonym of it. */
export interface FilterCount extends TagRef {
  works: number;
}

/** The lists of works that never need the search server. */
@Injectable()
export class WorkListings {
  constructor(private readonly db: Database) {}

  latest(viewer: Viewer, limit: number): Promise<ListedWork[]> {
    return this.inOrder(viewer, listedFor(viewer), limit);
  }

  /** Those of the works that may be listed, in no particular order. */
  among(viewer: Viewer, workIds: number[]): Promise<ListedWork[]> {
    return this.listed(viewer, sql`works w WHERE w.id IN (${workIds}) AND ${listedFor(viewer)}`);
  }

  /** `more` adds counts from higher areas. */
  async countsOf<More extends string = never>(
    viewer: Viewer,
    author: Author,
    more?: Sql,
  ): Promise<Record<'works' | 'drafts' | More, number>> {
    const counts = await sql`
      SELECT ${more ? sql`${more},` : sql``} COUNT(IF(${listedUnderCreatorFor(viewer)}, 1, NULL)) AS works,
             COUNT(IF(${canSeeDraftsOf(viewer, author.userId)} AND ${listedAsDraftFor(viewer)}, 1, NULL)) AS drafts
      FROM works w WHERE ${writtenBy(author)}`.row<object>(this.db.read);
    return Object.fromEntries(Object.entries(counts!).map(([name, count]) => [name, Number(count)])) as Record<
      'works' | 'drafts' | More,
      number
    >;
  }

  recentBy(viewer: Viewer, author: Author, limit: number): Promise<ListedWork[]> {
    return this.inOrder(viewer, sql`${writtenBy(author)} AND ${listedUnderCreatorFor(viewer)}`, limit);
  }

  /** `total` is from `countsOf`, which the page needs anyway. */
  by(viewer: Viewer, author: Author, total: number, page: number): Promise<Listing> {
    return this.pageOf(viewer, sql`${writtenBy(author)} AND ${listedUnderCreatorFor(viewer)}`, total, page);
  }

  draftsOf(viewer: Viewer, author: Author, total: number, page: number): Promise<Listing> {
    return this.pageOf(viewer, sql`${writtenBy(author)} AND ${listedAsDraftFor(viewer)}`, total, page);
  }

  /** All that a member can edit, drafts too, by title. */
  titlesOf(member: Member, limit: number, offset = 0, among?: number[]): Promise<WorkTitle[]> {
    return sql`
      SELECT w.id, w.title, w.draft FROM works w
      WHERE ${writtenBy({ userId: member.id })} AND NOT w.deleted AND ${among ? sql`w.id IN (${among})` : sql`TRUE`}
      ORDER BY w.title, w.id LIMIT ${limit} OFFSET ${offset}`.rows(this.db.read);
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

  /** `condition` must hold one of the rules in visibility.ts. */
  async pageOf(viewer: Viewer, condition: Sql, total: number, wanted: number, order?: Sql): Promise<Listing> {
    const lastPage = Math.max(1, Math.ceil(total / PAGE_SIZE));
    const page = Math.min(wanted, lastPage);
    return {
      works: await this.inOrder(viewer, condition, PAGE_SIZE, (page - 1) * PAGE_SIZE, order),
      total,
      page,
      lastPage,
    };
  }

  /** The inner query picks the page, so that the columns are worked out for its rows alone. */
  private inOrder(
    viewer: Viewer,
    condition: Sql,
    limit: number,
    offset = 0,
    order = sql`w.revisedAt DESC, w.id DESC`,
  ): Promise<ListedWork[]> {
    const page = sql`SELECT w.id FROM works w WHERE ${condition} ORDER BY ${order} LIMIT ${limit} OFFSET ${offset}`;
    return this.listed(viewer, sql`(${page}) page JOIN works w ON w.id = page.id ORDER BY ${order}`);
  }

  private async listed(viewer: Viewer, from: Sql): Promise<ListedWork[]> {
    const rows = await sql`
      SELECT w.id, w.version, w.concealments, w.language, w.wordCount, w.postedChapters, w.expectedChapters,
        ${CREATORS_VERSION} AS creatorsVersion, ${HITS} AS hits, ${seriesPartsFor(viewer)} AS series,
        ${isCreator(viewer)} AS viewerIsCreator, (NOT w.draft AND ${isMysteryTo(viewer)}) AS isMystery
      FROM ${from}`.rows<Omit<ListedWork, 'series'> & { series: string | null }>(this.db.read);
    return rows.map((row) => ({ ...row, series: listFrom(row.series) }));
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
