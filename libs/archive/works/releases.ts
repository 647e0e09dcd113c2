import { type Transaction, sql } from '#platform/database';
import { Chapter } from './chapter.entity.js';
import { Work } from './work.entity.js';

/**
 * Notes chapters that are about to be posted, for the next round of subscription mail. Those who follow the creators
 * have rows of their own, since they may have to wait until the work is no longer anonymous.
 */
export async function noteReleases(
  tx: Transaction,
  work: Work,
  chapters: Pick<Chapter, 'id' | 'quiet'>[],
): Promise<void> {
  const told = chapters.filter(({ quiet }) => !quiet).map(({ id }) => id);
  if (told.length === 0) return;
  const rows = (work.draft ? [null] : told).flatMap((chapterId) =>
    ['work', 'creators'].map((audience) => [work.id, chapterId, audience, work.anonymous || work.unrevealed]),
  );
  await sql`INSERT INTO releases (workId, chapterId, audience, wasHeld) VALUES ${rows}`.run(tx);
}

/** Nobody is told of what has not been sent yet. */
export async function dropReleases(tx: Transaction, work: Work): Promise<void> {
  await sql`DELETE FROM releases WHERE workId = ${work.id}`.run(tx);
}
