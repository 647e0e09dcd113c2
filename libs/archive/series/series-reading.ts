import { Injectable } from '@nestjs/common';
import type { TagRef } from '#archive/tags';
import { type Member, type Viewer, asAdmin, asMember, isMutedBy, prefers } from '#archive/users';
import {
  type Access,
  type Author,
  type Credits,
  LISTED_FOR_MEMBERS,
  type Listing,
  PAGE_SIZE,
  WorkListings,
  type WorkTitle,
  blocksATagOf,
  blocksLanguage,
  creditsFrom,
  enforceAccess,
  isCreator,
  listedFor,
  listedOrMysteryFor,
  seesAsCreator,
  sifts,
} from '#archive/works';
import { Database, type Paged, Sql, TOTAL, pageOfRows, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { type Verdict, allow, deny } from '#platform/rules';
import type { Series } from './series.entity.js';

const TAGS_OF_EACH_TYPE = 15;

/** A series as one viewer sees it. */
export interface SeriesFacts extends Pick<Series, keyof Series> {
  credits: Credits;
  anonymous: boolean;
  restricted: boolean;
  works: number;
  words: number;
  bookmarks: number;
  begunAt: Date | null;
  updatedAt: Date | null;
}

export interface OpenSeries extends SeriesFacts {
  viewerIsCreator: boolean;
  viewerSeesAsCreator: boolean;
  hasMystery: boolean;
  noIndex: boolean;
  /** `works`, and any hidden ones that this viewer may see. */
  shown: number;
}

export function canEditSeries(series: { viewerIsCreator: boolean }): Verdict {
  return series.viewerIsCreator ? allow : deny(t('Only its creators can change a series.'));
}

/** With the series table as `s`. In here `w` is one of its works. */
function over(aggregate: Sql, condition: Sql): Sql {
  return sql`(SELECT ${aggregate} FROM series_works sw STRAIGHT_JOIN works w ON w.id = sw.workId
    WHERE sw.seriesId = s.id AND NOT w.deleted AND ${condition})`;
}

function hasWork(condition: Sql): Sql {
  return sql`EXISTS ${over(sql`1`, condition)}`;
}

/** A deleted work counts until it has been removed, since its creators are credited until then. */
const IS_ANONYMOUS = sql`EXISTS (SELECT 1 FROM series_works sw STRAIGHT_JOIN works w ON w.id = sw.workId WHERE sw.seriesId = s.id AND w.anonymous)`;

function createdBy({ userId, pseudId }: Author): Sql {
  return sql`s.id IN (SELECT seriesId FROM series_creatorships WHERE userId = ${userId} ${pseudId ? sql`AND pseudId = ${pseudId}` : sql``})`;
}

/** A series with an anonymous or unrevealed work is kept off its creators' pages. */
function listedUnder(viewer: Viewer, author: Author): Sql {
  return sql`${createdBy(author)} AND NOT s.hidden AND ${hasWork(listedFor(viewer))} AND NOT ${IS_ANONYMOUS} AND NOT ${hasWork(sql`w.unrevealed`)}`;
}

export function seriesCountFor(viewer: Viewer, author: Author): Sql {
  return sql`(SELECT COUNT(*) FROM series s WHERE ${listedUnder(viewer, author)})`;
}

function shownTo(viewer: Viewer): Sql {
  return sql`(${listedOrMysteryFor(viewer)} OR (w.hidden AND NOT w.draft AND NOT w.deleted AND ${seesAsCreator(viewer)}))`;
}

export const SERIES_IS_GONE = sql`NOT ${hasWork(sql`TRUE`)}`;

export function seriesIsListedFor(viewer: Viewer): Sql {
  return sql`(NOT s.hidden AND ${hasWork(listedOrMysteryFor(viewer))})`;
}

/** As `wantedBy` is for works. One blocked tag or language among its works blocks the series. */
export function seriesWantedBy(viewer: Viewer): Sql {
  if (!sifts(viewer)) return sql`TRUE`;
  const hasMutedCreator = sql`NOT ${IS_ANONYMOUS} AND EXISTS (
    SELECT 1 FROM series_creatorships cr WHERE cr.seriesId = s.id AND ${isMutedBy(viewer, sql`cr.userId`)})`;
  const isBlocked = sql`(${blocksLanguage(viewer, sql`w.language`)} OR ${blocksATagOf(viewer, sql`taggings tg`, sql`tg.workId = w.id`)})`;
  return sql`(${createdBy({ userId: asMember(viewer)!.id })} OR NOT (${hasMutedCreator} OR ${hasWork(sql`${listedFor(viewer)} AND ${isBlocked}`)}))`;
}

export function seriesFactsFor(viewer: Viewer): Record<Exclude<keyof SeriesFacts, keyof Series>, Sql> {
  return {
    credits: creditsFrom(sql`series_creatorships`, sql`cr.seriesId = s.id`),
    anonymous: IS_ANONYMOUS,
    restricted: sql`(NOT ${hasWork(sql`NOT w.restricted AND NOT w.draft`)} AND ${hasWork(sql`w.restricted`)})`,
    works: over(sql`COUNT(*)`, listedOrMysteryFor(viewer)),
    words: over(sql`CAST(COALESCE(SUM(w.wordCount), 0) AS SIGNED)`, listedFor(viewer)),
    bookmarks: sql`(SELECT COUNT(*) FROM bookmarks WHERE seriesId = s.id AND NOT isPrivate AND NOT hidden)`,
    begunAt: over(sql`MIN(w.publishedAt)`, listedFor(viewer)),
    updatedAt: over(sql`MAX(w.revisedAt)`, listedFor(viewer)),
  };
}

function factsFor(viewer: Viewer): Sql {
  return Object.entries(seriesFactsFor(viewer)).reduce(
    (columns, [name, value]) => sql`${columns}, ${value} AS ${new Sql(name, [])}`,
    sql`s.*`,
  );
}

@Injectable()
export class SeriesReading {
  constructor(
    private readonly db: Database,
    private readonly listings: WorkListings,
  ) {}

  /** The series, or the refusal that its works give this viewer. `more` adds columns from higher areas. */
  async open<More extends object = object>(viewer: Viewer, id: number, more = sql`0`): Promise<OpenSeries & More> {
    const userId = asMember(viewer)?.id ?? 0;
    const isInvited = sql`EXISTS (SELECT 1 FROM creator_invitations WHERE seriesId = s.id AND userId = ${userId})`;
    const seesAll = sql`(${asAdmin(viewer) !== null} OR ${createdBy({ userId })} OR ${isInvited})`;
    const row = await sql`
      SELECT ${more}, ${factsFor(viewer)}, ${createdBy({ userId })} AS viewerIsCreator, ${seesAll} AS viewerSeesAsCreator,
        ${hasWork(sql`w.unrevealed`)} AS hasMystery, ${over(sql`COUNT(*)`, shownTo(viewer))} AS shown,
        EXISTS (SELECT 1 FROM series_creatorships cr JOIN users u ON u.id = cr.userId WHERE cr.seriesId = s.id AND ${prefers('noIndex')}) AS noIndex,
        CASE WHEN NOT ${hasWork(sql`TRUE`)} THEN 'missing'
          WHEN s.hidden AND NOT ${seesAll} THEN 'denied'
          WHEN ${seesAll} OR ${hasWork(shownTo(viewer))} THEN 'open'
          WHEN ${hasWork(sql`NOT w.draft AND NOT w.hidden`)} THEN 'members only'
          ELSE 'denied' END AS access
      FROM series s WHERE s.id = ${id}`.row<OpenSeries & More & { access: Access }>(this.db.read);
    enforceAccess(viewer, row?.access ?? 'missing');
    return row!;
  }

  worksOf(viewer: Viewer, series: OpenSeries, page: number): Promise<Listing> {
    const place = sql`(SELECT position FROM series_works WHERE seriesId = ${series.id} AND workId = w.id)`;
    const condition = sql`w.id IN (SELECT workId FROM series_works WHERE seriesId = ${series.id}) AND ${shownTo(viewer)}`;
    return this.listings.pageOf(viewer, condition, series.shown, page, place);
  }

  /** In order. */
  listedWorksOf(viewer: Viewer, seriesId: number): Promise<number[]> {
    return sql`
      SELECT w.id FROM series_works sw JOIN works w ON w.id = sw.workId
      WHERE sw.seriesId = ${seriesId} AND ${listedFor(viewer)} ORDER BY sw.position`.ids(this.db.read);
  }

  /** For one of its creators to put in order. Another creator's draft has no title here. */
  partsFor(member: Member, seriesId: number): Promise<WorkTitle[]> {
    return sql`
      SELECT w.id, IF(${LISTED_FOR_MEMBERS} OR ${isCreator(member)}, w.title, '') AS title, w.draft
      FROM series_works sw JOIN works w ON w.id = sw.workId
      WHERE sw.seriesId = ${seriesId} AND NOT w.deleted ORDER BY sw.position`.rows(this.db.read);
  }

  by(viewer: Viewer, author: Author, page: number): Promise<Paged<SeriesFacts>> {
    return pageOfRows(page, PAGE_SIZE, (limit) =>
      sql`
        SELECT ${factsFor(viewer)}, page.total FROM (
          SELECT s.id, ${TOTAL} FROM series s WHERE ${listedUnder(viewer, author)} AND ${seriesWantedBy(viewer)} ORDER BY s.title, s.id ${limit}
        ) page JOIN series s ON s.id = page.id ORDER BY s.title, s.id`.rows<SeriesFacts & { total: number }>(
        this.db.read,
      ),
    );
  }

  /** All that a member can add a work to. */
  titlesOf(member: Member): Promise<Pick<Series, 'id' | 'title'>[]> {
    return sql`SELECT s.id, s.title FROM series s WHERE ${createdBy({ userId: member.id })} AND ${hasWork(sql`TRUE`)} ORDER BY s.title`.rows(
      this.db.read,
    );
  }

  /** The most used of each type, in each series. */
  tagsOf(viewer: Viewer, seriesIds: number[]): Promise<(TagRef & { seriesId: number })[]> {
    return sql`
      SELECT seriesId, id, type, name FROM (
        SELECT sw.seriesId, t.id, t.type, t.name,
          ROW_NUMBER() OVER (PARTITION BY sw.seriesId, t.type ORDER BY COUNT(*) DESC, t.name) AS place
        FROM series_works sw STRAIGHT_JOIN works w ON w.id = sw.workId STRAIGHT_JOIN taggings tg ON tg.workId = w.id
        STRAIGHT_JOIN tags t ON t.id = tg.tagId
        WHERE sw.seriesId IN (${seriesIds}) AND ${listedFor(viewer)} GROUP BY sw.seriesId, t.id) ranked
      WHERE place <= ${TAGS_OF_EACH_TYPE} ORDER BY place`.rows(this.db.read);
  }
}
