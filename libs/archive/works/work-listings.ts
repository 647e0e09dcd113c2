import { Injectable } from '@nestjs/common';
import { type TagRef, type TagType, WORK_TAG_TYPES } from '#archive/tags';
import type { Member, Viewer } from '#archive/users';
import { FragmentCache } from '#platform/cache';
import { Database, type Sql, TOTAL, pageOfRows, sql } from '#platform/database';
import { listedColumns, listedFrom, type ListedRow, type ListedWork, revealedColumns } from './listed-work.js';
import { sifts, wantedBy } from './sifting.js';
import { canSeeDraftsOf, listedAsDraftFor, listedFor, listedUnderCreatorFor } from './visibility.js';
import type { WorkFacts } from './work-reading.js';

export const PAGE_SIZE = 20;
const RECENT_WORKS_SURVEYED = 300;
/** For what their keys do not cover, such as wrangling. With a guest's page kept for 10 s more, that is a minute. */
const FILTERS_KEPT_SECONDS = 50;

/** A work's part in the edition of a list. */
const EDITION = sql`CRC32(CONCAT(w.id, ' ', w.version))`;

export interface Listing {
  works: ListedWork[];
  total: number;
  /** The page that was asked for, or the last one if there are not so many. */
  page: number;
  lastPage: number;
  /** Those of the total that the viewer's mutes and blocklist keep off the pages. */
  sifted?: number;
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
  constructor(
    private readonly cache: FragmentCache,
    private readonly db: Database,
  ) {}

  latest(viewer: Viewer, limit: number): Promise<ListedWork[]> {
    return this.inOrder(viewer, listedFor(viewer), sql`LIMIT ${limit}`, { columns: revealedColumns(viewer) });
  }

  /** Those of the works that may be listed, in no particular order. */
  among(viewer: Viewer, workIds: number[]): Promise<ListedWork[]> {
    return this.listed(
      revealedColumns(viewer),
      sql`works w WHERE w.id IN (${workIds}) AND ${listedFor(viewer)} AND ${wantedBy(viewer)}`,
    );
  }

  /** `more` adds counts from higher areas. `edition` changes whenever the listed works do. */
  async countsOf<More extends string = never>(
    viewer: Viewer,
    author: Author,
    more?: Sql,
  ): Promise<Record<'works' | 'drafts' | 'edition' | More, number>> {
    const counts = await sql`
      SELECT ${more ? sql`${more},` : sql``} COUNT(IF(${listedUnderCreatorFor(viewer)}, 1, NULL)) AS works,
        SUM(IF(${listedUnderCreatorFor(viewer)}, ${EDITION}, 0)) AS edition,
             COUNT(IF(${canSeeDraftsOf(viewer, author.userId)} AND ${listedAsDraftFor(viewer)}, 1, NULL)) AS drafts
      FROM works w WHERE ${writtenBy(author)}`.row<object>(this.db.read);
    return Object.fromEntries(Object.entries(counts!).map(([name, count]) => [name, Number(count)])) as Record<
      'works' | 'drafts' | 'edition' | More,
      number
    >;
  }

  recentBy(viewer: Viewer, author: Author, limit: number): Promise<ListedWork[]> {
    return this.inOrder(viewer, sql`${writtenBy(author)} AND ${listedUnderCreatorFor(viewer)}`, sql`LIMIT ${limit}`, {
      columns: revealedColumns(viewer),
    });
  }

  /** `total` is from `countsOf`, which the page needs anyway. */
  by(viewer: Viewer, author: Author, total: number, page: number): Promise<Listing> {
    return this.pageOf(viewer, sql`${writtenBy(author)} AND ${listedUnderCreatorFor(viewer)}`, total, page);
  }

  draftsOf(viewer: Viewer, author: Author, total: number, page: number): Promise<Listing> {
    return this.pageOf(viewer, sql`${writtenBy(author)} AND ${listedAsDraftFor(viewer)}`, total, page);
  }

  /** For paging by id, the highest first. `condition` must hold one of the rules in visibility.ts. */
  before(
    viewer: Viewer,
    condition: Sql,
    { after = Number.MAX_SAFE_INTEGER, limit }: { after?: number; limit: number },
  ): Promise<Pick<ListedWork, 'id' | 'concealments'>[]> {
    return sql`SELECT w.id, w.concealments FROM works w WHERE ${condition} AND w.id < ${after} AND ${wantedBy(viewer)} ORDER BY w.id DESC LIMIT ${limit}`.rows(
      this.db.read,
    );
  }

  /** All that a member can edit, drafts too, by title. */
  titlesOf(member: Member, limit: number, offset = 0, among?: number[]): Promise<WorkTitle[]> {
    return sql`
      SELECT w.id, w.title, w.draft FROM works w
      WHERE ${writtenBy({ userId: member.id })} AND NOT w.deleted AND ${among ? sql`w.id IN (${among})` : sql`TRUE`}
      ORDER BY w.title, w.id LIMIT ${limit} OFFSET ${offset}`.rows(this.db.read);
  }

  /** The `limit` most used of each type. `edition` is from `countsOf`, so these never outlast a work's turning anonymous. */
  filtersOf(
    viewer: Viewer,
    { author, counts: { edition } }: { author: Author; counts: { edition: number } },
    limit: number,
    types: readonly TagType[] = WORK_TAG_TYPES,
  ): Promise<FilterCount[]> {
    const theirs = sql`works w WHERE ${writtenBy(author)} AND ${listedUnderCreatorFor(viewer)}`;
    const key = `filters by ${JSON.stringify([author, viewer === null, edition, types, limit])}`;
    // A work that was posted since must not be kept under an edition that comes back if the work turns anonymous.
    const isCurrent = sql`(SELECT SUM(${EDITION}) FROM ${theirs}) = ${edition}`;
    return this.cache.remember(
      key,
      FILTERS_KEPT_SECONDS,
      () =>
        this.filtersAmong<{ isCurrent: number }>(
          sql`SELECT w.id FROM ${theirs}`,
          types,
          limit,
          sql`, ${isCurrent} AS isCurrent`,
        ),
      (filters) => filters.every((filter) => filter.isCurrent),
    );
  }

  /** Counted over the latest works only, so that the cost does not grow with the archive. They are kept while `newest` stay as they are. */
  activeFandoms(viewer: Viewer, newest: ListedWork[], limit: number): Promise<FilterCount[]> {
    const recent = sql`SELECT w.id FROM works w WHERE ${listedFor(viewer)} ORDER BY w.revisedAt DESC LIMIT ${RECENT_WORKS_SURVEYED}`;
    const key = `active fandoms ${JSON.stringify([viewer === null, newest.map(({ id, version }) => [id, version]), limit])}`;
    return this.cache.remember(key, FILTERS_KEPT_SECONDS, () => this.filtersAmong(recent, ['fandom'], limit));
  }

  /** `condition` must hold one of the rules in visibility.ts. `total` is the count that is the same for everyone. */
  async pageOf(viewer: Viewer, condition: Sql, total: number, wanted: number, order?: Sql): Promise<Listing> {
    const last = Math.max(1, Math.ceil(total / PAGE_SIZE));
    const { items, ...found } = await pageOfRows(Math.min(wanted, last), PAGE_SIZE, (limit) =>
      this.inOrder(viewer, condition, limit, { order, total: sifts(viewer) ? TOTAL : sql`${total} AS total` }),
    );
    return { ...found, works: items, total, sifted: Math.max(0, total - found.total) };
  }

  /** The inner query picks the page, so that the columns are worked out for its rows alone. `more` adds columns. */
  inOrder<More extends object = object>(
    viewer: Viewer,
    condition: Sql,
    limit: Sql,
    {
      order = sql`w.revisedAt DESC, w.id DESC`,
      total = sql`0 AS total`,
      more = sql`0`,
      from = sql`works w`,
      columns = listedColumns(viewer),
    }: Partial<Record<'order' | 'total' | 'more' | 'from' | 'columns', Sql>> = {},
  ): Promise<(ListedWork & More & { total: number })[]> {
    const page = sql`SELECT w.id, ${total} FROM ${from} WHERE ${condition} AND ${wantedBy(viewer)} ORDER BY ${order} ${limit}`;
    return this.listed(
      sql`${columns}, page.total, ${more}`,
      sql`(${page}) page JOIN works w ON w.id = page.id ORDER BY ${order}`,
    );
  }

  private async listed<More extends object>(columns: Sql, from: Sql): Promise<(ListedWork & More)[]> {
    const rows = await sql`SELECT ${columns} FROM ${from}`.rows<ListedRow>(this.db.read);
    return rows.map(listedFrom) as (ListedWork & More)[];
  }

  /** `workIds` is a statement that holds one of the rules in visibility.ts. */
  filtersAmong<More = object>(
    workIds: Sql,
    types: readonly TagType[],
    limit: number,
    more = sql``,
  ): Promise<(FilterCount & More)[]> {
    return sql`
      SELECT id, type, name, works ${more} FROM (
        SELECT c.id, c.type, c.name, COUNT(DISTINCT chosen.id) AS works,
          ROW_NUMBER() OVER (PARTITION BY c.type ORDER BY COUNT(DISTINCT chosen.id) DESC, c.name) AS place
        FROM (${workIds}) chosen STRAIGHT_JOIN taggings tg ON tg.workId = chosen.id STRAIGHT_JOIN tags t ON t.id = tg.tagId
        STRAIGHT_JOIN tags c ON c.id = COALESCE(t.synonymOfId, t.id)
        WHERE t.type IN (${types}) AND c.canonical GROUP BY c.id) ranked
      WHERE place <= ${limit} ORDER BY place`.rows(this.db.read);
  }
}

export function writtenBy({ userId, pseudId }: Author): Sql {
  return sql`w.id IN (SELECT workId FROM creatorships WHERE userId = ${userId} ${pseudId ? sql`AND pseudId = ${pseudId}` : sql``})`;
}
