import { Injectable } from '@nestjs/common';
import { canAddTo, canMaintain, type Collection } from '#archive/collections';
import { lockAccount, type Member } from '#archive/users';
import { counting, Database, jsonList, type Paged, pageOfRows, Sql, sql, TOTAL } from '#platform/database';
import { t } from '#platform/i18n';
import { Denied, enforce, NotFound } from '#platform/rules';
import { HAS_CHALLENGE, HAS_WORK, IS_FULFILLED, IS_HANDED_IN, lockChallenge } from './challenge.js';
import { ENTRANTS } from './sign-up-reading.js';

const PAGE_SIZE = 50;
export const MAX_OPEN_CLAIMS = 500;

export interface ListedClaim {
  id: number;
  promptId: number;
  /** Enough to tell its prompt by. */
  prompt: string;
  collectionName: string;
  collectionTitle: string;
  /** Null in an anonymous collection. */
  claimer: string | null;
  /** Only in the claimer's own list. */
  workId: number | null;
  isFulfilled: boolean;
  createdAt: Date;
}

/** With the prompts table as `pr`: its title, or else its first tags, or else the start of its description. */
export const PROMPT_GIST = sql`COALESCE(NULLIF(pr.title, ''),
  (SELECT GROUP_CONCAT(t.name ORDER BY pt.position SEPARATOR ', ' LIMIT 3) FROM prompt_tags pt JOIN tags t ON t.id = pt.tagId WHERE pt.promptId = pr.id),
  '')`;

export interface FilledPrompt {
  id: number;
  gist: string;
  collectionName: string;
  collectionTitle: string;
  /** Null if it is anonymous. */
  pseud: string | null;
  username: string | null;
}

/** A column of `FilledPrompt`s, with the works table as `w`. */
export const FILLED_PROMPTS = sql`(SELECT ${jsonList(
  sql`'id', pr.id, 'gist', ${PROMPT_GIST}, 'collectionName', co.name, 'collectionTitle', co.title,
    'pseud', IF(pr.anonymous, NULL, p.name), 'username', IF(pr.anonymous, NULL, u.username)`,
  sql`a.id`,
)} FROM claims a JOIN prompts pr ON pr.id = a.promptId JOIN collections co ON co.id = a.collectionId JOIN (${ENTRANTS}) ON su.id = pr.signUpId
  WHERE a.workId = w.id AND ${HAS_CHALLENGE})`;

/** A member's promise to fill a meme's prompt. Many can claim one. */
@Injectable()
export class Claims {
  constructor(private readonly db: Database) {}

  claim(member: Member, collectionId: number, promptId: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      await lockAccount(tx, member);
      const { collection } = await lockChallenge(tx, member, collectionId, 'meme');
      enforce(canAddTo(collection));
      if (!(await sql`SELECT 1 FROM prompts WHERE id = ${promptId} AND collectionId = ${collectionId}`.row(tx)))
        throw new NotFound();
      const open =
        await sql`SELECT a.promptId AS id FROM claims a WHERE a.userId = ${member.id} AND NOT ${HAS_WORK}`.ids(tx);
      if (open.includes(promptId)) return;
      if (open.length >= MAX_OPEN_CLAIMS)
        throw new Denied(t('You can have at most {max} claims that are still to be filled.', { max: MAX_OPEN_CLAIMS }));
      await sql`INSERT INTO claims (collectionId, promptId, userId) VALUES (${[collectionId, promptId, member.id]})`.run(
        tx,
      );
    });
  }

  drop(member: Member, collectionId: number, claimId: number): Promise<void> {
    return this.db.transaction(async (tx) => {
      const { collection } = await lockChallenge(tx, member, collectionId, 'meme');
      const claim = await sql`SELECT userId FROM claims WHERE id = ${claimId} AND collectionId = ${collectionId}`.row<{
        userId: number | null;
      }>(tx);
      if (!claim) throw new NotFound();
      if (claim.userId !== member.id) enforce(canMaintain(collection));
      await sql`DELETE FROM claims WHERE id = ${claimId}`.run(tx);
    });
  }

  of(member: Member, page: number): Promise<Paged<ListedClaim>> {
    return this.pageOf(sql`a.userId = ${member.id}`, sql`IF(${HAS_WORK}, a.workId, NULL)`, page);
  }

  /** For maintainers. One whose work is anonymous through another collection is as unnamed as it would be here. */
  unpostedIn({ id }: Collection, page: number): Promise<Paged<ListedClaim>> {
    return this.pageOf(sql`a.collectionId = ${id} AND NOT ${IS_HANDED_IN}`, sql`NULL`, page);
  }

  async countsIn({ id }: Collection): Promise<Record<'prompts' | 'unposted' | 'fulfilled', number>> {
    return (await sql`
      SELECT ${counting({ unposted: sql`NOT ${IS_HANDED_IN}`, fulfilled: IS_FULFILLED })}, (SELECT COUNT(*) FROM prompts WHERE collectionId = ${id}) AS prompts
      FROM claims a WHERE a.collectionId = ${id}`.row<Record<'prompts' | 'unposted' | 'fulfilled', number>>(
      this.db.read,
    ))!;
  }

  private pageOf(condition: Sql, workId: Sql, page: number): Promise<Paged<ListedClaim>> {
    const isNamed = sql`NOT co.anonymous AND NOT EXISTS (SELECT 1 FROM works WHERE id = a.workId AND anonymous)`;
    return pageOfRows(page, PAGE_SIZE, (limit) =>
      sql`
      SELECT a.id, a.promptId, a.createdAt, ${PROMPT_GIST} AS prompt, co.name AS collectionName, co.title AS collectionTitle,
        IF(${isNamed}, u.username, NULL) AS claimer, ${workId} AS workId, ${IS_FULFILLED} AS isFulfilled, ${TOTAL}
      FROM claims a JOIN prompts pr ON pr.id = a.promptId JOIN collections co ON co.id = a.collectionId LEFT JOIN users u ON u.id = a.userId
      WHERE ${condition} AND ${HAS_CHALLENGE} ORDER BY isFulfilled, a.id DESC ${limit}`.rows<
        ListedClaim & { total: number }
      >(this.db.read),
    );
  }
}
