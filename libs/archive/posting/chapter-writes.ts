import { askersOf } from '#archive/challenges';
import { dropUnwantedGifts } from '#archive/gifts';
import { Chapter, ChapterText, type Work, noteReleases } from '#archive/works';
import { type Transaction, sql } from '#platform/database';
import { t } from '#platform/i18n';
import { Denied, NotFound } from '#platform/rules';
import { CLEANER_VERSION, type CleanHtml, countWords } from '#text';
import { MAX_CHAPTERS, MAX_REVISIONS } from './limits.js';
import { setPublicationDay } from './publication-dates.js';

/** The steps that posting a work and posting a chapter share. Each is called inside `Works.change`. */

export type Text = Pick<ChapterText, 'content'> & Partial<Pick<ChapterText, 'summary' | 'notes' | 'endNotes'>>;

const NOTHING = '' as CleanHtml;

export async function findChapter(tx: Transaction, work: Work, id: number): Promise<Chapter> {
  const chapter = await tx.findOneBy(Chapter, { workId: work.id, id });
  if (!chapter) throw new NotFound();
  return chapter;
}

/** The chapter whose date is the work's: the first that is posted, or the very first of a draft. */
export function datingChapter(tx: Transaction, work: Work): Promise<Chapter> {
  return tx.findOneOrFail(Chapter, { where: { workId: work.id, draft: work.draft }, order: { position: 'ASC' } });
}

/** Adds a draft chapter at the end. */
export async function appendChapter(
  tx: Transaction,
  work: Work,
  details: Text & { title: string; publishedOn: string | null },
): Promise<Chapter> {
  const count = await tx.countBy(Chapter, { workId: work.id });
  if (count >= MAX_CHAPTERS)
    throw new Denied(t('A work can have at most {max, number} chapters.', { max: MAX_CHAPTERS }));

  const { title, content, summary = NOTHING, notes = NOTHING, endNotes = NOTHING } = details;
  const chapter = tx.create(Chapter, {
    workId: work.id,
    position: count + 1,
    title,
    draft: true,
    ...measuresOf(content),
    edits: 0,
  });
  setPublicationDay(chapter, details.publishedOn);
  await tx.insert(Chapter, chapter);
  await tx.insert(ChapterText, {
    chapterId: chapter.id,
    content,
    summary,
    notes,
    endNotes,
    cleanerVersion: CLEANER_VERSION,
  });
  return chapter;
}

export async function rewriteChapter(tx: Transaction, chapter: Chapter, title: string, text: Text): Promise<void> {
  await keepRevision(tx, chapter, title, text);
  Object.assign(chapter, { title, ...measuresOf(text.content), edits: chapter.edits + 1 });
  await tx.update(Chapter, chapter.id, chapter);
  // The row counts as cleaned by this version only when all of its text has been.
  const isWhole = text.summary !== undefined;
  await tx.update(ChapterText, chapter.id, isWhole ? { ...text, cleanerVersion: CLEANER_VERSION } : text);
}

/** Keeps the text that is about to be replaced, if the new one differs. */
async function keepRevision(tx: Transaction, chapter: Chapter, title: string, text: Text): Promise<void> {
  const saved = await tx.findOneByOrFail(ChapterText, { chapterId: chapter.id });
  if (title === chapter.title && Object.entries(text).every(([field, html]) => saved[field as keyof Text] === html))
    return;
  await sql`
    INSERT INTO chapter_revisions (chapterId, workId, title, wordCount, content, summary, notes, endNotes, cleanerVersion)
    SELECT chapterId, ${[chapter.workId, chapter.title, chapter.wordCount]}, content, summary, notes, endNotes, cleanerVersion
    FROM chapter_texts WHERE chapterId = ${chapter.id}`.run(tx);
  const ids = await sql`SELECT id FROM chapter_revisions WHERE chapterId = ${chapter.id} ORDER BY id DESC`.ids(tx);
  await sql`DELETE FROM chapter_revisions WHERE id IN (${ids.slice(MAX_REVISIONS)})`.run(tx);
}

/** Posting any chapter of a draft also posts the work and its first chapter. */
export async function postChapters(
  tx: Transaction,
  work: Work,
  chapterIds: number[] | 'all',
  { withFirst = work.draft } = {},
): Promise<void> {
  const chosen = chapterIds === 'all' ? sql`TRUE` : sql`(id IN (${chapterIds}) OR (${withFirst} AND position = 1))`;
  const chapters = await sql`
    SELECT id, quiet FROM chapters WHERE workId = ${work.id} AND draft AND ${chosen} ORDER BY position`.rows<Chapter>(
    tx,
  );
  if (work.draft) await dropUnwantedGifts(tx, work.id, () => askersOf(tx, work.id));
  await noteReleases(tx, work, chapters);
  work.majorVersion += await sql`
    UPDATE chapters SET draft = FALSE, postAt = NULL, publishedAt = COALESCE(publishedAt, NOW(3))
    WHERE id IN (${chapters.map(({ id }) => id)})`.run(tx);
  work.draft = false;
}

export async function chapterIdsOf(tx: Transaction, work: Work): Promise<number[]> {
  const chapters = await tx.find(Chapter, {
    select: { id: true },
    where: { workId: work.id },
    order: { position: 'ASC' },
  });
  return chapters.map((chapter) => chapter.id);
}

/** Numbers all of the work's chapters from 1, in this order. */
export async function renumber(tx: Transaction, work: Work, chapterIds: number[]): Promise<void> {
  await sql`UPDATE chapters SET position = FIELD(id, ${chapterIds}) WHERE workId = ${work.id}`.run(tx);
}

/** A position past the end means the end. */
export async function moveChapter(tx: Transaction, work: Work, chapterId: number, position: number): Promise<void> {
  const others = (await chapterIdsOf(tx, work)).filter((id) => id !== chapterId);
  await renumber(tx, work, others.toSpliced(position - 1, 0, chapterId));
}

function measuresOf(content: CleanHtml): Pick<Chapter, 'wordCount' | 'textLength'> {
  return { wordCount: countWords(content), textLength: content.length };
}
