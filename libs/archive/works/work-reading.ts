import { Injectable } from '@nestjs/common';
import type { TagRef } from '#archive/tags';
import { prefers, type SwitchName, type Viewer } from '#archive/users';
import {
  Database,
  inTwoSteps,
  jsonList,
  listFrom,
  seldom,
  type SeldomColumns,
  type Sql,
  sql,
} from '#platform/database';
import { NotFound } from '#platform/rules';
import type { Credits } from './byline.js';
import { collectionIdsWhere, UNREVEALED_IN } from './collected.js';
import { FIGURES, type Figures, figuresFrom } from './figures.js';
import { type OwnReading, readingFrom, readingOf } from './own-reading.js';
import { type SeriesPart, seriesPartsFor, seriesPartsFrom } from './series-parts.js';
import {
  type Access,
  accessFor,
  enforceAccess,
  enforceSidePageAccess,
  isCreator,
  LISTED_FOR_MEMBERS,
  listedFor,
  seesAsCreator,
} from './visibility.js';
import type { Work } from './work.entity.js';

/** A work with its tags and credits, read in one statement so that they all belong to the same version. */
export interface WorkFacts extends Pick<Work, keyof Work> {
  tags: TagRef[];
  credits: Credits;
  creatorsVersion: number;
  figures: Figures;
  series: SeriesPart[];
  unrevealedIn: string | null;
}

export type BlurbFacts = Omit<WorkFacts, 'figures' | 'series' | 'unrevealedIn'>;
export type SearchableWork = WorkFacts & { collectionIds: string | null };

/** A work that one viewer has been let into. */
export interface OpenWork extends WorkFacts {
  viewerIsCreator: boolean;
  viewerSeesAsCreator: boolean;
  reading: OwnReading | null;
}

export const CREATORS_VERSION = sql`(
  SELECT CAST(SUM(p.version) AS SIGNED) FROM creatorships cr JOIN pseuds p ON p.id = cr.pseudId WHERE cr.workId = w.id)`;

const CREDIT_PAIRS = sql`'userId', u.id, 'pseudId', p.id, 'username', u.username, 'pseud', p.name`;

/** A column for `bylineOf`, from a table of creatorships as `cr`. */
export function creditsFrom(creatorships: Sql, condition: Sql, more = sql``): Sql {
  const pairs = sql`${CREDIT_PAIRS}${more}`;
  return sql`(SELECT ${jsonList(pairs, sql`p.id`)} FROM ${creatorships} cr
    JOIN pseuds p ON p.id = cr.pseudId JOIN users u ON u.id = cr.userId WHERE ${condition})`;
}

const ORIGINAL_AUTHORS = sql`(SELECT ${jsonList(sql`'name', oc.name, 'by', oc.archivistUserId`, sql`oc.id`)} FROM original_credits oc WHERE oc.workId = cr.workId)`;

/** Both from one reading of the three tables. */
const VERSION_AND_CREDITS = sql`(SELECT CONCAT(SUM(p.version), ' ', ${jsonList(CREDIT_PAIRS, sql`p.id`)}) FROM creatorships cr
  JOIN pseuds p ON p.id = cr.pseudId JOIN users u ON u.id = cr.userId WHERE cr.workId = w.id)`;
export const CREDITS = creditsFrom(sql`creatorships`, sql`cr.workId = w.id`, sql`, 'originals', ${ORIGINAL_AUTHORS}`);

export function aCreatorPrefers(name: SwitchName, orElse?: SwitchName): Sql {
  return sql`EXISTS (SELECT 1 FROM creatorships cr JOIN users u ON u.id = cr.userId WHERE cr.workId = w.id AND (${prefers(name)} OR ${orElse ? prefers(orElse) : false}))`;
}

export const TAGS = sql`(SELECT ${jsonList(sql`'id', t.id, 'type', t.type, 'name', t.name`, sql`tg.position`)}
  FROM taggings tg JOIN tags t ON t.id = tg.tagId WHERE tg.workId = w.id)`;

function factsColumns(viewer: Viewer | 'any member'): Sql {
  return sql`w.*, ${CREATORS_VERSION} AS creatorsVersion, ${FIGURES} AS figures, ${TAGS} AS tags, ${CREDITS} AS credits,
    ${seriesPartsFor(viewer)} AS series, ${UNREVEALED_IN} AS unrevealedIn`;
}

type FactsRow = Omit<WorkFacts, 'tags' | 'series' | 'figures'> & { figures: string } & Record<
    'tags' | 'series',
    string | null
  >;

type OpenRow = FactsRow &
  Record<'viewerIsCreator' | 'viewerSeesAsCreator', number> & {
    creators: string | null;
    presence: string;
    access?: Access;
    reading: string | null;
  };

function seldomFactsFor(viewer: Viewer): SeldomColumns {
  return {
    // Whoever may find a work in a list may open it.
    access: { isThere: sql`NOT ${listedFor(viewer)}`, value: accessFor(viewer) },
    viewerIsCreator: { isThere: seesAsCreator(viewer), value: isCreator(viewer) },
    viewerSeesAsCreator: { isThere: seesAsCreator(viewer), value: seesAsCreator(viewer) },
    unrevealedIn: { isThere: sql`w.unrevealed`, value: UNREVEALED_IN },
    series: seldom(sql`series_works WHERE workId = w.id`, seriesPartsFor(viewer)),
    credits: seldom(sql`original_credits WHERE workId = w.id`, CREDITS),
  };
}

@Injectable()
export class WorkReading {
  constructor(private readonly db: Database) {}

  /** The work, or the refusal that the visibility rule gives this viewer. `more` and `seldomMore` add columns from higher areas. */
  async open<More extends object = object>(
    viewer: Viewer,
    workId: number,
    more = sql`0`,
    seldomMore: SeldomColumns = {},
  ): Promise<OpenWork & More> {
    const steps = inTwoSteps({ ...seldomFactsFor(viewer), ...seldomMore });
    const row = await sql`
      SELECT ${more}, w.*, ${FIGURES} AS figures, ${TAGS} AS tags, ${VERSION_AND_CREDITS} AS creators, ${steps.presence} AS presence, ${readingOf(viewer)} AS reading
      FROM works w WHERE w.id = ${workId}`.row<OpenRow>(this.db.read);
    if (!row) throw new NotFound();

    const present = steps.thoseThere(row.presence);
    const rest = !present
      ? {}
      : await sql`SELECT ${present} FROM works w WHERE w.id = ${workId} AND w.version = ${row.version}`.row<object>(
          this.db.read,
        );
    // It has changed between the two, and a page must not mix one version with another.
    if (!rest) return this.open(viewer, workId, more, seldomMore);

    const [version, credits = null] = row.creators?.split(/ (.*)/s) ?? [];
    const whole = Object.assign(row, steps.blanks, { creatorsVersion: Number(version), credits, creators: null }, rest);
    enforceAccess(viewer, whole.access ?? 'open', whole.unrevealedIn);
    return Object.assign(factsFrom(whole) as WorkFacts & More, {
      reading: readingFrom(whole.reading),
      viewerIsCreator: Boolean(whole.viewerIsCreator),
      viewerSeesAsCreator: Boolean(whole.viewerSeesAsCreator),
    });
  }

  /** For a page that belongs to the work but is not its text. */
  async openForSidePage<More extends object = object>(
    viewer: Viewer,
    workId: number,
    more?: Sql,
  ): Promise<OpenWork & More> {
    const work = await this.open<More>(viewer, workId, more);
    enforceSidePageAccess(work);
    return work;
  }

  /** Those of the works that the viewer may open. */
  async factsFor<More extends object = object>(
    viewer: Viewer,
    workIds: number[],
    more = sql`0`,
  ): Promise<(WorkFacts & More)[]> {
    const query = sql`SELECT ${more}, ${factsColumns(viewer)} FROM works w WHERE w.id IN (${workIds}) AND ${accessFor(viewer)} = 'open'`;
    return (await query.rows<FactsRow>(this.db.read)).map(factsFrom) as (WorkFacts & More)[];
  }

  /** All that a blurb shows, of those that the viewer may open. */
  async forBlurbs(viewer: Viewer, workIds: number[]): Promise<BlurbFacts[]> {
    const rows = await sql`
      SELECT w.*, ${CREATORS_VERSION} AS creatorsVersion, ${TAGS} AS tags, ${CREDITS} AS credits
      FROM works w WHERE w.id IN (${workIds}) AND ${accessFor(viewer)} = 'open'`.rows<FactsRow>(this.db.read);
    return rows.map((row) => ({ ...row, tags: listFrom(row.tags) }));
  }

  /** For copies that are the same whoever gets them. The caller has checked who may. Where `w` is another work, `more` can use `copied`. */
  async forCopies<More extends object>(workIds: number[], more: Sql): Promise<(WorkFacts & More)[]> {
    const rows = await sql`
      SELECT ${more}, ${factsColumns('any member')} FROM works w JOIN works copied ON copied.id = w.id
      WHERE w.id IN (${workIds}) ORDER BY FIELD(w.id, ${workIds})`.rows<FactsRow>(this.db.read);
    return rows.map(factsFrom) as (WorkFacts & More)[];
  }

  /** For the search index: each work's version, and its facts if any member may find it. */
  async searchable(workIds: number[]): Promise<{ id: number; version: number; facts: SearchableWork | null }[]> {
    const rows = await sql`
      SELECT ${factsColumns('any member')}, ${LISTED_FOR_MEMBERS} AS listed, ${collectionIdsWhere(sql`ci.workId = w.id`)} AS collectionIds
      FROM works w WHERE w.id IN (${workIds})
    `.rows<FactsRow & { listed: number }>(this.db.read);
    return rows.map((row) => ({
      id: row.id,
      version: row.version,
      facts: row.listed ? (factsFrom(row) as SearchableWork) : null,
    }));
  }

  searchableIdsAfter(workId: number, limit: number): Promise<number[]> {
    return sql`
      SELECT w.id FROM works w FORCE INDEX (PRIMARY) WHERE w.id > ${workId} AND ${LISTED_FOR_MEMBERS} ORDER BY w.id LIMIT ${limit}
    `.ids(this.db.read);
  }
}

function factsFrom(row: FactsRow): WorkFacts {
  return { ...row, tags: listFrom(row.tags), series: seriesPartsFrom(row.series), figures: figuresFrom(row.figures) };
}
