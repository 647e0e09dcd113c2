import { Injectable } from '@nestjs/common';
import type { Member } from '#archive/users';
import { type ChapterText, type OpenWork, Works, canEditWork } from '#archive/works';
import { Database, sql } from '#platform/database';
import { NotFound, enforce } from '#platform/rules';
import { findChapter, rewriteChapter } from './chapter-writes.js';
import { PostingFields } from './posting-fields.js';

export interface RevisionEntry {
  id: number;
  wordCount: number;
  replacedAt: Date;
}

export type Revision = RevisionEntry &
  Pick<ChapterText, 'content' | 'summary' | 'notes' | 'endNotes'> & { title: string };

/** The earlier versions of a chapter, which `rewriteChapter` keeps. Only the work's creators may see them. */
@Injectable()
export class Revisions {
  constructor(
    private readonly db: Database,
    private readonly fields: PostingFields,
    private readonly works: Works,
  ) {}

  /** Newest first. */
  of(work: OpenWork, chapterId: number): Promise<RevisionEntry[]> {
    enforce(canEditWork(work));
    return sql`
      SELECT id, wordCount, replacedAt FROM chapter_revisions WHERE workId = ${work.id} AND chapterId = ${chapterId} ORDER BY id DESC
    `.rows(this.db.read);
  }

  async find(work: OpenWork, chapterId: number, id: number): Promise<Revision> {
    enforce(canEditWork(work));
    const revision = await sql`
      SELECT * FROM chapter_revisions WHERE id = ${id} AND workId = ${work.id} AND chapterId = ${chapterId}`.row<Revision>(
      this.db.read,
    );
    if (!revision) throw new NotFound();
    return revision;
  }

  /** The text that it replaces becomes a revision in its turn. */
  async restore(member: Member, opened: OpenWork, chapterId: number, id: number): Promise<void> {
    const { title, content, summary, notes, endNotes } = this.fields.chapter(await this.find(opened, chapterId, id));
    await this.works.editAs(member, opened.id, async (tx, work) => {
      const chapter = await findChapter(tx, work, chapterId);
      await rewriteChapter(tx, chapter, title, { content, summary, notes, endNotes });
      if (!chapter.draft) work.minorVersion++;
    });
  }
}
