import { type Transaction, sql } from '#platform/database';
import type { Chapter } from './chapter.entity.js';
import type { Work } from './work.entity.js';

type Totals = Pick<Work, 'expectedChapters' | 'postedChapters' | 'wordCount' | 'publishedAt' | 'revisedAt'>;

/** What a work's chapters add up to. A posted work counts its posted chapters, and a draft counts all. */
export async function totalsOf(tx: Transaction, work: Work): Promise<Totals> {
  const chapters = await sql`
    SELECT draft, wordCount, publishedAt FROM chapters WHERE workId = ${work.id} ORDER BY position
  `.rows<Pick<Chapter, 'draft' | 'wordCount' | 'publishedAt'>>(tx);
  const counted = work.draft ? chapters : chapters.filter((chapter) => !chapter.draft);
  const dates = counted.map((chapter) => chapter.publishedAt ?? work.createdAt);

  return {
    expectedChapters: (work.expectedChapters ?? 0) < chapters.length ? null : work.expectedChapters,
    postedChapters: work.draft ? 1 : counted.length,
    wordCount: counted.reduce((sum, chapter) => sum + chapter.wordCount, 0),
    publishedAt: dates[0] ?? work.createdAt,
    revisedAt: dates.reduce((latest, date) => (date > latest ? date : latest), dates[0] ?? work.createdAt),
  };
}
