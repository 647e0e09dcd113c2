import { keyOf } from '#archive/tags';
import { type Transaction, inBatches, sql } from '#platform/database';
import { CLEANER_VERSION } from '#text';
import type { PlannedWork } from './planned-work.js';
import type { Author } from './store-authors.js';
import { storeTags } from './store-tags.js';

/** Even the longest chapters then make a statement well under MariaDB's limit. */
const TEXTS_PER_STATEMENT = 40;

/** Writes the rows that posting would, many works at a time. Returns their ids. */
export async function storeWorks(
  tx: Transaction,
  works: PlannedWork[],
  authors: Map<string, Author>,
): Promise<number[]> {
  const tagIds = await storeTags(
    tx,
    works.flatMap(({ tags }) => tags),
  );
  const ids = await sql`
    INSERT INTO works (title, summary, notes, endNotes, cleanerVersion, language, commenting, commentsModerated, backdated,
      expectedChapters, postedChapters, wordCount, createdAt, publishedAt, revisedAt, draft, restricted, version, majorVersion)
    VALUES ${works.map(workRow)} RETURNING id`.ids(tx);
  const stored = works.map((work, place) => ({ ...work, id: ids[place]! }));

  const credits = stored.map(({ id, author }) => [id, authors.get(author)!.pseudId, authors.get(author)!.userId]);
  const taggings = stored.flatMap(({ id, tags }) =>
    [...new Set(tags.map(({ name }) => tagIds.get(keyOf(name))!))].map((tagId, position) => [id, tagId, position]),
  );
  const hitsByDay = stored.map(({ id, hits, chapters }) => [
    id,
    chapters.at(-1)!.publishedAt.toISOString().slice(0, 10),
    hits,
  ]);
  await sql`INSERT INTO creatorships (workId, pseudId, userId) VALUES ${credits}`.run(tx);
  await sql`INSERT INTO taggings (workId, tagId, position) VALUES ${taggings}`.run(tx);
  await sql`INSERT INTO work_counters (workId, hits) VALUES ${stored.map(({ id, hits }) => [id, hits])}`.run(tx);
  await sql`INSERT INTO work_daily_counts (workId, day, hits) VALUES ${hitsByDay}`.run(tx);
  await storeChapters(tx, stored);
  return ids;
}

function workRow({
  title,
  summary,
  language,
  isComplete,
  restricted,
  chapters,
}: PlannedWork): (string | number | boolean | Date | null)[] {
  const [first, last] = [chapters[0]!.publishedAt, chapters.at(-1)!.publishedAt];
  const words = chapters.reduce((sum, chapter) => sum + chapter.words, 0);
  const expected = isComplete ? chapters.length : null;
  return [
    title,
    summary,
    '',
    '',
    CLEANER_VERSION,
    language,
    'enable_all',
    false,
    false,
    expected,
    chapters.length,
    words,
    first,
    first,
    last,
    false,
    restricted,
    1,
    1,
  ];
}

async function storeChapters(tx: Transaction, works: (PlannedWork & { id: number })[]): Promise<void> {
  const chapters = works.flatMap((work) =>
    work.chapters.map((chapter, place) => ({ ...chapter, workId: work.id, position: place + 1 })),
  );
  const rows = chapters.map(({ workId, position, publishedAt, words, html }) => [
    workId,
    position,
    '',
    false,
    publishedAt,
    publishedAt,
    words,
    html.length,
  ]);
  const ids = await sql`
    INSERT INTO chapters (workId, position, title, draft, publishedAt, createdAt, wordCount, textLength) VALUES ${rows} RETURNING id`.ids(
    tx,
  );
  const texts = chapters.map(({ html }, place) => [ids[place]!, html, '', '', '', CLEANER_VERSION]);
  const isShort = chapters.every(({ html }) => html.length < 3000);
  for (const batch of inBatches(texts, TEXTS_PER_STATEMENT * (isShort ? 25 : 1)))
    await sql`INSERT INTO chapter_texts (chapterId, content, summary, notes, endNotes, cleanerVersion) VALUES ${batch}`.run(
      tx,
    );
}
