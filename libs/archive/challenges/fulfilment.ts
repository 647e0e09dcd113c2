import { Injectable } from '@nestjs/common';
import type { Member } from '#archive/users';
import { Work, workAnnounced } from '#archive/works';
import { Database, type Reader, sql, Sql, type Transaction } from '#platform/database';
import { Events } from '#platform/events';
import { t } from '#platform/i18n';
import { Invalid } from '#platform/rules';
import { HAS_CHALLENGE, HAS_WORK } from './challenge.js';
import { PROMPT_GIST } from './claims.js';
import { ENTRANTS } from './sign-up-reading.js';

/** An assignment or a claim that a work can answer. */
export interface Commitment {
  kind: 'assignment' | 'claim';
  id: number;
  collectionId: number;
  collectionTitle: string;
  /** The recipient's name, or the gist of the prompt. */
  about: string;
  /** Null for an anonymous prompt. */
  pseudId: number | null;
  userId: number | null;
  isAnswered: boolean;
}

export interface Answered {
  /** The work belongs in these. */
  collectionIds: number[];
  /** It is a gift for these, whatever their preferences. */
  recipients: { pseudId: number; userId: number }[];
  /** These asked for it, so it may be given to them. */
  prompterIds: number[];
}

export type AnsweredColumns = Record<'assignmentIds' | 'claimIds', string | null>;

/** Lists of the ids of a member's that a work answers, with the works table as `w`. */
export function answeredColumnsFor(member: Member): Sql {
  const idsIn = (
    table: Sql,
  ): Sql => sql`(SELECT CONCAT('[', GROUP_CONCAT(a.id), ']') FROM ${table} a JOIN collections co ON co.id = a.collectionId
    WHERE a.workId = w.id AND a.userId = ${member.id} AND ${HAS_CHALLENGE})`;
  return sql`${idsIn(sql`assignments`)} AS assignmentIds, ${idsIn(sql`claims`)} AS claimIds`;
}

/** Ties a work to the assignments and claims that it answers. */
@Injectable()
export class Fulfilment {
  constructor(
    private readonly db: Database,
    private readonly events: Events,
  ) {}

  /** What is still open to a member, and what of theirs this work answers already. */
  choicesFor(member: Member, workId = 0): Promise<Commitment[]> {
    return commitments(sql`a.userId = ${member.id} AND (a.workId = ${workId} OR NOT ${HAS_WORK})`, workId).rows(
      this.db.read,
    );
  }

  /** Call it inside `Works.change`. A list that is left out changes nothing, and a co-creator's are never touched. */
  async choose(
    tx: Transaction,
    member: Member,
    work: Work,
    chosen: Partial<Record<Commitment['kind'], number[]>>,
  ): Promise<Answered> {
    const all = await commitments(
      sql`(a.workId = ${work.id} OR (a.userId = ${member.id} AND NOT ${HAS_WORK}))`,
      work.id,
    ).rows<Commitment & { giverId: number }>(tx);
    for (const kind of ['assignment', 'claim'] as const) {
      const ids = chosen[kind] ?? [];
      const isTaken = sql`SELECT 1 FROM ${kind === 'claim' ? sql`claims` : sql`assignments`} a WHERE a.id IN (${ids}) AND a.userId = ${member.id} AND a.workId <> ${work.id} AND ${HAS_WORK}`;
      if (ids.length > 0 && (await isTaken.row(tx)))
        throw new Invalid({
          [`${kind}Ids`]: t(
            'You have saved a work for this already. To change it, find it under Collections on your dashboard, and edit it there. Posting this one without the tick would show it under your name.',
          ),
        });
      if (ids.some((id) => !all.some((one) => one.kind === kind && one.id === id)))
        throw new Invalid({
          [`${kind}Ids`]: t(
            'One of these is no longer yours to fill. Untick it to go on, but the work will then not join its collection, nor be concealed by it.',
          ),
        });
    }
    const answers = ({ kind, id, giverId, isAnswered }: (typeof all)[number]): boolean =>
      giverId === member.id ? (chosen[kind]?.includes(id) ?? Boolean(isAnswered)) : Boolean(isAnswered);
    for (const one of all.filter((other) => answers(other) !== Boolean(other.isAnswered))) {
      const workId = answers(one) ? work.id : null;
      if (one.kind === 'assignment') await sql`UPDATE assignments SET workId = ${workId} WHERE id = ${one.id}`.run(tx);
      else await sql`UPDATE claims SET workId = ${workId}, announced = FALSE WHERE id = ${one.id}`.run(tx);
      if (workId && !work.draft) await this.events.record(tx, workAnnounced, { workId });
    }

    const answered = all.filter(answers);
    const held =
      answered.length === 0
        ? []
        : await sql`SELECT collectionId AS id FROM collection_items WHERE workId = ${work.id} AND creatorStatus = 'approved'`.ids(
            tx,
          );
    return {
      // One that a posted work has been taken out of is not joined again by a mere edit.
      collectionIds: answered
        .filter((one) => !one.isAnswered || work.draft || held.includes(one.collectionId))
        .map(({ collectionId }) => collectionId),
      recipients: answered
        .filter(({ kind }) => kind === 'assignment')
        .map(({ pseudId, userId }) => ({ pseudId: pseudId!, userId: userId! })),
      prompterIds: answered.flatMap(({ userId }) => userId ?? []),
    };
  }
}

/** The members whose requests or signed prompts a work answers. */
export async function askersOf(reader: Reader, workId: number): Promise<number[]> {
  const answered = await commitments(sql`a.workId = ${workId}`, workId).rows<Commitment>(reader);
  return answered.flatMap(({ userId }) => userId ?? []);
}

/** `condition` is on an assignment or a claim as `a`. */
function commitments(condition: Sql, workId: number): Sql {
  const shared = sql`a.id, a.userId AS giverId, co.id AS collectionId, co.title AS collectionTitle, a.workId <=> ${workId} AS isAnswered`;
  return sql`
    SELECT 'assignment' AS kind, ${shared}, IF(p.name = u.username, p.name, CONCAT(p.name, ' (', u.username, ')')) AS about, su.pseudId, su.userId
    FROM assignments a JOIN collections co ON co.id = a.collectionId JOIN (${ENTRANTS}) ON su.id = a.signUpId
    WHERE ${condition} AND ${HAS_CHALLENGE} AND a.sentAt IS NOT NULL AND (NOT a.isDefaulted OR a.workId = ${workId})
    UNION ALL
    SELECT 'claim', ${shared}, ${PROMPT_GIST}, IF(pr.anonymous, NULL, su.pseudId), IF(pr.anonymous, NULL, su.userId)
    FROM claims a JOIN collections co ON co.id = a.collectionId JOIN prompts pr ON pr.id = a.promptId JOIN sign_ups su ON su.id = pr.signUpId
    WHERE ${condition} AND ${HAS_CHALLENGE} ORDER BY collectionTitle, id`;
}
