import type { Pseud } from '#archive/users';
import { type Transaction, sql } from '#platform/database';
import type { Work } from './work.entity.js';

/**
 * Who is credited for a work and its chapters. Call these inside `Works.change`.
 *
 * A chapter with no rows of its own is by all of the work's creators, which is how most stay.
 */

export type Credit = Pick<Pseud, 'id' | 'userId'>;

export function creditsOf(tx: Transaction, work: Pick<Work, 'id'>): Promise<Credit[]> {
  return sql`SELECT pseudId AS id, userId FROM creatorships WHERE workId = ${work.id}`.rows(tx);
}

/** With a chapter, the pseud is credited for that one and not for the others. */
export async function addCredit(tx: Transaction, work: Work, pseud: Credit, chapterId?: number): Promise<void> {
  const isNew = !(await creditsOf(tx, work)).some(({ id }) => id === pseud.id);
  if (isNew && chapterId) {
    await sql`
      INSERT INTO chapter_creatorships (chapterId, pseudId, workId)
      SELECT c.id, cr.pseudId, c.workId FROM chapters c JOIN creatorships cr ON cr.workId = c.workId
      WHERE c.workId = ${work.id} AND c.id <> ${chapterId} AND NOT EXISTS (SELECT 1 FROM chapter_creatorships WHERE chapterId = c.id)`.run(
      tx,
    );
  }
  await sql`INSERT IGNORE INTO creatorships (workId, pseudId, userId) VALUES (${[work.id, pseud.id, pseud.userId]})`.run(
    tx,
  );
  await sql`
    INSERT IGNORE INTO chapter_creatorships (chapterId, pseudId, workId)
    SELECT DISTINCT chapterId, ${pseud.id}, workId FROM chapter_creatorships
    WHERE workId = ${work.id} AND ${chapterId ? sql`chapterId = ${chapterId}` : sql`TRUE`}`.run(tx);
}

/** A chapter that is left with nobody passes to the others. */
export async function removeCredits(tx: Transaction, work: Work, pseudIds: number[]): Promise<void> {
  await sql`DELETE FROM chapter_creatorships WHERE workId = ${work.id} AND pseudId IN (${pseudIds})`.run(tx);
  if (await sql`DELETE FROM creatorships WHERE workId = ${work.id} AND pseudId IN (${pseudIds})`.run(tx))
    work.concealments++;
}

/** `to` takes the place of `fromPseudId`, chapter by chapter. */
export async function moveCredit(tx: Transaction, work: Work, fromPseudId: number, to: Credit): Promise<void> {
  await sql`INSERT IGNORE INTO creatorships (workId, pseudId, userId) VALUES (${[work.id, to.id, to.userId]})`.run(tx);
  await sql`UPDATE IGNORE chapter_creatorships SET pseudId = ${to.id} WHERE workId = ${work.id} AND pseudId = ${fromPseudId}`.run(
    tx,
  );
  await removeCredits(tx, work, [fromPseudId]);
}

export async function chapterCreditsOf(tx: Transaction, work: Work, chapterId: number): Promise<Credit[]> {
  const all = await creditsOf(tx, work);
  const own = await sql`SELECT pseudId AS id FROM chapter_creatorships WHERE chapterId = ${chapterId}`.ids(tx);
  return own.length > 0 ? all.filter(({ id }) => own.includes(id)) : all;
}

/** The pseuds must be among the work's. */
export async function setChapterCredits(
  tx: Transaction,
  work: Work,
  chapterId: number,
  pseudIds: number[],
): Promise<void> {
  await sql`DELETE FROM chapter_creatorships WHERE chapterId = ${chapterId}`.run(tx);
  if (pseudIds.length === (await creditsOf(tx, work)).length) return;
  const rows = pseudIds.map((pseudId) => [chapterId, pseudId, work.id]);
  await sql`INSERT INTO chapter_creatorships (chapterId, pseudId, workId) VALUES ${rows}`.run(tx);
}
