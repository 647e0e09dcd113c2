import { Injectable } from '@nestjs/common';
import { type Viewer, asMember } from '#archive/users';
import { CREDITS, type Credits, isCreator, listedUnderCreatorFor } from '#archive/works';
import { Database, jsonList, listFrom, seldom, type SeldomColumns, type Sql, sql } from '#platform/database';

const PAGE_SIZE = 50;

/** The other end of a citation, with no more than the viewer may know of it. */
export interface RelatedWork {
  citationId: number;
  translation: boolean;
  /** `withheld` is a draft or a hidden work, which no reader is told of. */
  state: 'external' | 'shown' | 'restricted' | 'unrevealed' | 'withheld' | 'deleted';
  id: number | null;
  url: string;
  title: string | null;
  author: string;
  language: string | null;
  anonymous: boolean;
  credits: Credits;
}

/** One of a member's works, and another that it cites or is cited by. */
export interface Relationship {
  id: number;
  title: string;
  isCited: boolean;
  approved: boolean;
  other: RelatedWork;
}

/** With the citations table as `ci`, and the work at its other end, if there is one, as `w`. */
function pairsFor(viewer: Viewer): Sql {
  const state = sql`CASE WHEN ci.citedWorkId IS NULL THEN 'external' WHEN w.id IS NULL OR w.deleted THEN 'deleted'
    WHEN w.draft OR w.hidden THEN 'withheld' WHEN w.unrevealed THEN 'unrevealed'
    WHEN w.restricted AND ${viewer === null} THEN 'restricted' ELSE 'shown' END`;
  return sql`'citationId', ci.id, 'translation', ci.translation, 'state', ${state}, 'url', ci.url, 'author', ci.author,
    'id', IF(${state} IN ('shown', 'restricted'), w.id, NULL),
    'title', CASE ${state} WHEN 'external' THEN ci.title WHEN 'shown' THEN w.title END,
    'language', CASE ${state} WHEN 'external' THEN ci.language WHEN 'shown' THEN w.language WHEN 'restricted' THEN w.language END,
    'anonymous', w.anonymous, 'credits', IF(${state} IN ('shown', 'restricted'), ${CREDITS}, NULL)`;
}

/** Two columns for one work: `cites`, and `citedBy` for those that its creators approve. */
export function relatedColumnsFor(viewer: Viewer, workId: number | Sql): SeldomColumns {
  const list = jsonList(pairsFor(viewer), sql`ci.id`);
  return {
    cites: seldom(
      sql`citations WHERE workId = ${workId}`,
      sql`(SELECT ${list} FROM citations ci LEFT JOIN works w ON w.id = ci.citedWorkId WHERE ci.workId = ${workId})`,
    ),
    citedBy: seldom(
      sql`citations WHERE citedWorkId = ${workId}`,
      sql`(SELECT ${list} FROM citations ci JOIN works w ON w.id = ci.workId WHERE ci.citedWorkId = ${workId} AND ci.approved AND NOT w.deleted)`,
    ),
  };
}

@Injectable()
export class RelatedWorks {
  constructor(private readonly db: Database) {}

  /** Newest first. Only the member sees the citations of their works that they have not approved. */
  async of(viewer: Viewer, userId: number, page: number): Promise<{ relationships: Relationship[]; hasMore: boolean }> {
    const isOwn = asMember(viewer)?.id === userId;
    const theirs = sql`
      SELECT w.id FROM works w WHERE w.id IN (SELECT workId FROM creatorships WHERE userId = ${userId})
        AND ${isOwn ? sql`${isCreator(viewer)} AND NOT w.deleted` : listedUnderCreatorFor(viewer)}`;
    const columns = sql`ci.id AS citationId, own.id, own.title, ci.approved, CONCAT('[', JSON_OBJECT(${pairsFor(viewer)}), ']') AS other`;
    const rows = await sql`
      SELECT ${columns}, TRUE AS isCited FROM citations ci JOIN works own ON own.id = ci.citedWorkId JOIN works w ON w.id = ci.workId
      WHERE own.id IN (${theirs}) AND NOT w.draft AND NOT w.hidden AND NOT w.deleted AND (ci.approved OR ${isOwn})
      UNION ALL
      SELECT ${columns}, FALSE FROM citations ci JOIN works own ON own.id = ci.workId LEFT JOIN works w ON w.id = ci.citedWorkId
      WHERE own.id IN (${theirs}) AND (w.id IS NULL OR w.deleted OR NOT (w.draft OR w.hidden))
      ORDER BY citationId DESC LIMIT ${PAGE_SIZE + 1} OFFSET ${Math.min(page - 1, 1e6) * PAGE_SIZE}
    `.rows<Omit<Relationship, 'other'> & { other: string }>(this.db.read);
    return {
      relationships: rows.slice(0, PAGE_SIZE).map((row) => ({ ...row, other: listFrom<RelatedWork>(row.other)[0]! })),
      hasMore: rows.length > PAGE_SIZE,
    };
  }
}
