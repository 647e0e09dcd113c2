import { Injectable } from '@nestjs/common';
import { type AnsweredColumns, answeredColumnsFor } from '#archive/challenges';
import { chosenCollectionsWhere } from '#archive/collections';
import type { Member } from '#archive/users';
import { canEditWork, type ChapterEntry, ChapterReading, type ReadableChapter, WorkReading } from '#archive/works';
import { sql } from '#platform/database';
import { enforce } from '#platform/rules';
import { linkColumnsFor, type LinkedWork, type WorkLinks } from '../works/work-links.js';

type Memberships = AnsweredColumns & { chosenCollections: string | null };

export interface EditableWork {
  work: LinkedWork & Memberships;
  index: ChapterEntry[];
}

/** Loads what a posting form shows, for a member who may edit it. The write checks again, under its lock. */
@Injectable()
export class EditableWorks {
  constructor(
    private readonly chapters: ChapterReading,
    private readonly works: WorkReading,
  ) {}

  async find(member: Member, workId: number): Promise<EditableWork> {
    const work = await this.works.open<WorkLinks & Memberships>(
      member,
      workId,
      sql`${answeredColumnsFor(member)}, ${chosenCollectionsWhere(sql`ci.workId = w.id`)} AS chosenCollections`,
      linkColumnsFor(member, workId),
    );
    enforce(canEditWork(work));
    return { work, index: await this.chapters.indexOf(work) };
  }

  /** With no id, the first chapter. */
  async findWithChapter(
    member: Member,
    workId: number,
    chapterId?: number,
  ): Promise<EditableWork & { chapter: ReadableChapter }> {
    const { work, index } = await this.find(member, workId);
    const entry = await this.chapters.find(member, work, index, chapterId ?? index[0]!.id);
    const [chapter] = await this.chapters.withText([entry]);
    return { work, index, chapter: chapter! };
  }
}
