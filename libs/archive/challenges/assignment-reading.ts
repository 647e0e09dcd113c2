import { Injectable } from '@nestjs/common';
import { canOversee, type Collection } from '#archive/collections';
import { asMember, type Member, type Viewer } from '#archive/users';
import { listedUnderCreatorFor } from '#archive/works';
import { counting, Database, ifGiven, literally, type Paged, pageOfRows, Sql, sql, TOTAL } from '#platform/database';
import { NotFound } from '#platform/rules';
import { HAS_CHALLENGE, HAS_WORK, IS_FULFILLED, IS_HANDED_IN } from './challenge.js';
import { type Prompt, promptsOf } from './prompt.js';
import { ENTRANTS } from './sign-up-reading.js';

const PAGE_SIZE = 50;

const IS_DEFAULTED = sql`((a.isDefaulted OR a.userId IS NULL) AND NOT ${IS_HANDED_IN})`;
const IS_ANONYMOUS = sql`EXISTS (SELECT 1 FROM works WHERE id = a.workId AND anonymous)`;
const CONDITIONS = {
  all: sql`TRUE`,
  duplicates: sql`(EXISTS (SELECT 1 FROM assignments WHERE signUpId = a.signUpId AND id <> a.id)
    OR EXISTS (SELECT 1 FROM assignments WHERE collectionId = a.collectionId AND userId = a.userId AND id <> a.id))`,
  defaulted: sql`(${IS_DEFAULTED} AND NOT a.isCovered)`,
  pinch_hits: sql`a.isPinchHit`,
  open: sql`(NOT ${IS_DEFAULTED} AND NOT ${IS_FULFILLED})`,
  complete: IS_FULFILLED,
};
export type AssignmentPile = keyof typeof CONDITIONS;

export interface ListedAssignment {
  id: number;
  collectionId: number;
  collectionName: string;
  collectionTitle: string;
  signUpId: number;
  /** The recipient. */
  pseud: string;
  username: string;
  /** Null if the account is gone, or the giver is kept from the viewer. */
  giverPseud: string | null;
  giverUsername: string | null;
  isSecret: boolean;
  isOwn: boolean;
  isPinchHit: boolean;
  isCovered: boolean;
  state: 'drafted' | 'complete' | 'in review' | 'defaulted' | 'open';
  workId: number | null;
  dueAt: Date | null;
}

/** A column: how many assignments a member has yet to post for. */
export function openAssignmentCountOf(userId: number): Sql {
  return sql`(SELECT COUNT(*) FROM assignments a JOIN collections co ON co.id = a.collectionId
    WHERE a.userId = ${userId} AND a.sentAt IS NOT NULL AND NOT a.isDefaulted AND NOT ${IS_HANDED_IN} AND ${HAS_CHALLENGE})`;
}

@Injectable()
export class AssignmentReading {
  constructor(private readonly db: Database) {}

  /** For those who run the exchange. */
  in(
    viewer: Viewer,
    { id }: Collection,
    pile: AssignmentPile,
    name: string,
    page: number,
  ): Promise<Paged<ListedAssignment>> {
    const pattern = `%${literally(name)}%`;
    const isNamed = sql`(p.name LIKE ${pattern} OR u.username LIKE ${pattern}
      OR (NOT ${isSecretFrom(viewer)} AND (gp.name LIKE ${pattern} OR gu.username LIKE ${pattern})))`;
    return this.pageOf(
      viewer,
      sql`a.collectionId = ${id} AND ${CONDITIONS[pile]} AND ${ifGiven(name, isNamed)}`,
      sql`p.name, a.id`,
      page,
    );
  }

  of(member: Member, page: number): Promise<Paged<ListedAssignment>> {
    return this.pageOf(
      member,
      sql`a.userId = ${member.id} AND a.sentAt IS NOT NULL`,
      sql`a.sentAt DESC, a.id DESC`,
      page,
    );
  }

  /** With the recipient's requests. For its giver once it has been sent, and for those who run the exchange. */
  async open(viewer: Viewer, collection: Collection, id: number): Promise<ListedAssignment & { requests: Prompt[] }> {
    const isAllowed = canOversee(viewer, collection).allowed
      ? sql`TRUE`
      : sql`a.userId = ${asMember(viewer)?.id ?? 0} AND a.sentAt IS NOT NULL`;
    const [assignment] = (
      await this.pageOf(viewer, sql`a.id = ${id} AND a.collectionId = ${collection.id} AND ${isAllowed}`, sql`a.id`, 1)
    ).items;
    if (!assignment) throw new NotFound();
    const prompts = (await promptsOf(this.db.read, [assignment.signUpId])).get(assignment.signUpId)!;
    return { ...assignment, requests: prompts.filter(({ side }) => side === 'request') };
  }

  async countsIn({ id }: Collection): Promise<Record<AssignmentPile, number>> {
    return (await sql`SELECT ${counting(CONDITIONS)} FROM assignments a WHERE a.collectionId = ${id}`.row<
      Record<AssignmentPile, number>
    >(this.db.read))!;
  }

  private pageOf(viewer: Viewer, condition: Sql, order: Sql, page: number): Promise<Paged<ListedAssignment>> {
    const isSecret = isSecretFrom(viewer);
    const viewerId = asMember(viewer)?.id ?? 0;
    return pageOfRows(page, PAGE_SIZE, (limit) =>
      sql`
      SELECT a.id, a.signUpId, a.isPinchHit, a.isCovered, a.collectionId, co.name AS collectionName, co.title AS collectionTitle, p.name AS pseud, u.username,
        IF(${isSecret}, NULL, gp.name) AS giverPseud, IF(${isSecret}, NULL, gu.username) AS giverUsername, ${isSecret} AS isSecret, a.userId <=> ${viewerId} AS isOwn,
        CASE WHEN a.sentAt IS NULL THEN 'drafted' WHEN ${IS_FULFILLED} THEN 'complete' WHEN ${IS_HANDED_IN} THEN 'in review' WHEN ${IS_DEFAULTED} THEN 'defaulted' ELSE 'open' END AS state,
        IF(IF(a.userId <=> ${viewerId}, ${HAS_WORK}, NOT ${isSecret} AND ${IS_HANDED_IN} AND NOT ${IS_ANONYMOUS}), a.workId, NULL) AS workId,
        (SELECT moment FROM challenge_dates WHERE collectionId = co.id AND step = 'due') AS dueAt, ${TOTAL}
      FROM assignments a JOIN collections co ON co.id = a.collectionId JOIN (${ENTRANTS}) ON su.id = a.signUpId
        LEFT JOIN pseuds gp ON gp.id = a.pseudId LEFT JOIN users gu ON gu.id = a.userId
      WHERE ${condition} AND ${HAS_CHALLENGE} ORDER BY ${order} ${limit}`.rows<ListedAssignment & { total: number }>(
        this.db.read,
      ),
    );
  }
}

/** A maintainer who takes part learns their own giver as any recipient does: from a work that names its creator. */
function isSecretFrom(viewer: Viewer): Sql {
  return sql`(su.userId = ${asMember(viewer)?.id ?? 0}
    AND NOT EXISTS (SELECT 1 FROM works w WHERE w.id = a.workId AND ${listedUnderCreatorFor(viewer)}))`;
}
