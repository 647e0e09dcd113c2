import { Injectable } from '@nestjs/common';
import type { Viewer } from '#archive/users';
import { Database, type Sql, sql } from '#platform/database';
import { NotFound } from '#platform/rules';
import type { Chapter, ChapterText } from './chapter.entity.js';
import { chapterShownTo, enforceAccess } from './visibility.js';
import { type OpenWork, WorkReading } from './work-reading.js';

export interface ChapterEntry extends Pick<
  Chapter,
  'id' | 'title' | 'draft' | 'publishedAt' | 'postAt' | 'wordCount' | 'textLength' | 'edits'
> {
  /** Its place among the chapters that this viewer sees, so that a draft leaves no gap. */
  number: number;
}

export type ReadableChapter = ChapterEntry &
  Pick<ChapterText, 'content' | 'summary' | 'notes' | 'endNotes'> & {
    /** Empty if it is by all of the work's creators. */
    pseudIds: number[];
  };

/** About five million words. */
const MAX_CHARACTERS_ON_A_PAGE = 30_000_000;

const ENTRY_COLUMNS = sql`c.id, c.title, c.draft, c.publishedAt, c.postAt, c.wordCount, c.textLength, c.edits`;
const TEXT_COLUMNS = sql`ct.content, ct.summary, ct.notes, ct.endNotes,
  (SELECT GROUP_CONCAT(pseudId) FROM chapter_creatorships WHERE chapterId = ct.chapterId) AS creators`;

type TextRow = Pick<ChapterText, 'content' | 'summary' | 'notes' | 'endNotes'> & { creators: string | null };

function fitsOnOnePage(work: OpenWork): Sql {
  if (work.postedChapters === 1 && !work.viewerSeesAsCreator) return sql`TRUE`;
  return sql`(SELECT SUM(textLength) FROM chapters c WHERE c.workId = ${work.id} AND ${chapterShownTo(work)}) <= ${MAX_CHARACTERS_ON_A_PAGE}`;
}

@Injectable()
export class ChapterReading {
  constructor(
    private readonly db: Database,
    private readonly works: WorkReading,
  ) {}

  /** The chapters that the work's viewer sees, in order. */
  async indexOf(work: Pick<OpenWork, 'id' | 'viewerSeesAsCreator'>): Promise<ChapterEntry[]> {
    const rows = await sql`
      SELECT ${ENTRY_COLUMNS} FROM chapters c
      WHERE c.workId = ${work.id} AND ${chapterShownTo(work)} ORDER BY c.position
    `.rows<Omit<ChapterEntry, 'number'>>(this.db.read);
    return numbered(rows);
  }

  /** As `indexOf`, and in the same statement the text of one chapter, or with no id of them all if they fit on one page. */
  async indexWithText(
    work: OpenWork,
    chapterId?: number,
  ): Promise<{ index: ChapterEntry[]; withText: ReadableChapter[] }> {
    const isWanted = chapterId ? sql`c.id = ${chapterId}` : fitsOnOnePage(work);
    const rows = await sql`
      SELECT ${ENTRY_COLUMNS}, ${TEXT_COLUMNS} FROM chapters c LEFT JOIN chapter_texts ct ON ct.chapterId = c.id AND ${isWanted}
      WHERE c.workId = ${work.id} AND ${chapterShownTo(work)} ORDER BY c.position`.rows<
      Omit<ChapterEntry, 'number'> & TextRow
    >(this.db.read);
    const index = numbered(rows);
    return { index, withText: index.filter(({ content }) => content !== null).map(readable) };
  }

  /** One chapter out of `index`. A draft is denied to those who cannot see it. */
  async find(viewer: Viewer, work: OpenWork, index: ChapterEntry[], chapterId: number): Promise<ChapterEntry> {
    const entry = index.find(({ id }) => id === chapterId);
    if (!entry) enforceAccess(viewer, (await this.workIdOf(chapterId)) === work.id ? 'denied' : 'missing');
    return entry!;
  }

  /** The work that a bare chapter id belongs to, if the viewer may open it. */
  async openWorkOf(viewer: Viewer, chapterId: number): Promise<OpenWork> {
    const work = await this.works.open(viewer, await this.workIdOf(chapterId));
    await this.find(viewer, work, await this.indexOf(work), chapterId);
    return work;
  }

  async withText(entries: ChapterEntry[]): Promise<ReadableChapter[]> {
    const texts = await sql`
      SELECT chapterId, ${TEXT_COLUMNS} FROM chapter_texts ct WHERE chapterId IN (${entries.map(({ id }) => id)})
    `.rows<TextRow & { chapterId: number }>(this.db.read);
    const byChapter = new Map(texts.map((text) => [text.chapterId, text]));
    return entries.map((entry) => {
      const text = byChapter.get(entry.id);
      if (!text) throw new NotFound();
      return readable({ ...entry, ...text });
    });
  }

  private async workIdOf(chapterId: number): Promise<number> {
    const chapter = await sql`SELECT workId FROM chapters WHERE id = ${chapterId}`.row<{ workId: number }>(
      this.db.read,
    );
    if (!chapter) throw new NotFound();
    return chapter.workId;
  }
}

function numbered<Row extends object>(rows: Row[]): (Row & { number: number })[] {
  // The work was deleted a moment ago.
  if (rows.length === 0) throw new NotFound();
  return rows.map((row, index) => Object.assign(row, { number: index + 1 }));
}

function readable(row: ChapterEntry & TextRow): ReadableChapter {
  return Object.assign(row, { pseudIds: row.creators?.split(',').map(Number) ?? [] });
}
